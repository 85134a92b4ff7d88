extends Node
## Renders the manual's pictures into the first folder that `cargo xtask screenshots` names, and the
## frames of its animations into the second.

const Film := preload("film.gd")
const RuinsFilm := preload("ruins_film.gd")

const RUN_FROM := Vector3(-3.2, 0.0, -1.5)
const RUN_DIRECTION := Vector3(0.5, 0.0, 0.85)
const RUN_FRAMES := 105
## From the character's feet.
const CAMERA_OFFSET := Vector3(-1.15, 1.05, 2.7)
const LOOK_OFFSET := Vector3(0.45, 1.12, 0.0)

const STAIRS_FROM := Vector3(-4.5, 0.0, -0.6)
const ANIMATION_EYE := Vector3(-3.9, 0.6, 1.0)
const STAIRS_EYE := Vector3(-8.8, 2.1, -0.9)
const STAIRS_LOOK := Vector3(-4.5, 1.35, -3.5)
const OVERLAY_FRAMES := 140

const SHOOTER := preload("res://samples/shooter/shooter.tscn")
const FIGHT_FROM := Vector3(6.4, 0.0, 4.6)
const FIGHT_AIM := Vector3(1.5, 1.2, 3.0)
const FIGHT_DISTANCE := 16.0
const FIGHT_FRAMES := 24

## The tests' variants of the sample, which have no clips, and the scale of each.
const BODIES: Dictionary[String, float] = {"stout": 1.0, "bare": 0.62, "tall": 1.0, "fingers": 1.0}
const BODIES_FROM := Vector3(0.0, 0.0, 3.0)
const BODIES_EYE := Vector3(0.0, 1.2, 3.6)
const BODIES_FRAMES := 21

var _folders := OS.get_cmdline_user_args()
var _stairs := Film.new(_folders[1].path_join("stairs"))

@onready var _player: RustCharacterController = $Playground/Player
@onready var _hud: CanvasLayer = $Playground/Hud
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	_hud.hide()
	$Playground/Npc.free()
	for label: Label3D in find_children("*", "Label3D"):
		label.hide()
	_player.player_controlled = false
	_camera.make_current()
	await _portrait()
	_camera.look_at_from_position(STAIRS_EYE, STAIRS_LOOK)
	await _overlay()
	await _animation()
	await _bodies()
	$Playground.free()
	await _shooter()
	var ruins := RuinsFilm.new()
	add_child(ruins)
	await ruins.shoot(Film.new(_folders[1].path_join("ruins")))
	get_tree().quit()


func _portrait() -> void:
	await _go(RUN_FROM, RUN_DIRECTION, true, RUN_FRAMES)
	var feet := _player.global_position
	_camera.look_at_from_position(feet + CAMERA_OFFSET, feet + LOOK_OFFSET)
	(await _picture(3)).save_png(_folders[0].path_join("playground.png"))


func _bodies() -> void:
	_player.hide()
	var files: Array[String] = BODIES.keys()
	for index in files.size():
		var document := GLTFDocument.new()
		var state := GLTFState.new()
		var folder := ProjectSettings.globalize_path("res://").path_join("../tests/variants")
		document.append_from_file(folder.path_join(files[index] + ".glb"), state)
		var model: Node3D = document.generate_scene(state)
		model.scale *= BODIES[files[index]]
		(model.find_child("Sword") as Node3D).hide()
		var holder := Node3D.new()
		var animator := RustCharacterAnimator.new()
		holder.add_child(model)
		holder.add_child(animator)
		holder.position = BODIES_FROM + Vector3.RIGHT * (index - 1.5) * 1.25
		holder.rotation.y = 1.1
		$Playground.add_child(holder)
		animator.lod_enabled = false
		animator.attack(&"run", false)
	_camera.look_at_from_position(BODIES_FROM + BODIES_EYE, BODIES_FROM + Vector3.UP)
	(await _picture(BODIES_FRAMES)).save_png(_folders[0].path_join("bodies.png"))


func _overlay() -> void:
	var overlay := RustCharacterDebugOverlay.new()
	_player.add_child(overlay)
	await _go(STAIRS_FROM, Vector3.FORWARD, false, OVERLAY_FRAMES)
	(await _picture(3)).save_png(_folders[0].path_join("overlay.png"))
	overlay.free()


func _animation() -> void:
	_player.teleport(STAIRS_FROM + Vector3.BACK, Vector3.BACK)
	await _go(STAIRS_FROM + Vector3.BACK, Vector3.ZERO, false, 60)
	for aim: Vector3 in [Vector3.LEFT, Vector3.FORWARD]:
		_player.aim_direction = aim
		await _film(0.8)
	_player.aim_direction = Vector3.ZERO
	_player.move_direction = Vector3.FORWARD
	await _film(1.7)
	_player.move_direction = Vector3.ZERO
	await _film(0.8)
	_player.sprint_held = true
	_player.move_direction = Vector3.FORWARD
	await _film(0.7)
	_player.move_direction = Vector3.BACK
	await _film(1.6)
	_player.move_direction = Vector3.ZERO
	await _film(1.0)


func _shooter() -> void:
	var game := SHOOTER.instantiate()
	add_child(game)
	_player = game.get_node("Player")
	var rig: RustCharacterCamera = _player.get_node("Camera")
	var equipment: RustCharacterEquipment = _player.get_node("Equipment")
	rig.distance = FIGHT_DISTANCE
	_player.player_controlled = false
	_player.aim_direction = FIGHT_AIM - FIGHT_FROM
	equipment.aim_at(FIGHT_AIM)
	game.get_node("Relics/Plaza").call(&"reveal")
	await _go(FIGHT_FROM, Vector3.ZERO, false, FIGHT_FRAMES)
	rig.get_camera().make_current()
	equipment.trigger_held = true
	await _skip(FIGHT_FRAMES)
	await equipment.item_used
	(await _picture(1)).save_png(_folders[0].path_join("shooter.png"))
	game.free()


func _go(from: Vector3, direction: Vector3, sprints: bool, frames: int) -> void:
	_player.teleport(from)
	_player.move_direction = direction.normalized()
	_player.sprint_held = sprints
	await _skip(frames)


## The camera stands still for each take, which keeps the GIF small.
func _film(seconds: float) -> void:
	var speed := _player.run_speed if _player.sprint_held else _player.walk_speed
	var focus := (
		_player.global_position + Vector3.UP + _player.move_direction * speed * seconds / 3.0
	)
	if _player.move_direction or _player.aim_direction:
		_camera.look_at_from_position(focus + ANIMATION_EYE, focus)
	for frame in roundi(seconds * Engine.physics_ticks_per_second / Film.STRIDE):
		await _skip(Film.STRIDE - 1)
		_stairs.add(await _picture(1))


## Software rendering is slow, so frames that are not wanted are not drawn.
func _skip(frames: int) -> void:
	get_viewport().disable_3d = true
	for frame in frames:
		await RenderingServer.frame_post_draw
	get_viewport().disable_3d = false


func _picture(frames: int) -> Image:
	for frame in frames:
		await RenderingServer.frame_post_draw
	var picture := get_viewport().get_texture().get_image()
	picture.convert(Image.FORMAT_RGB8)
	return picture
