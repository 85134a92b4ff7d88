extends Node
## Renders the manual's pictures into the folder that `cargo xtask screenshots` names.

const RUN_FROM := Vector3(-3.2, 0.0, -1.5)
const RUN_DIRECTION := Vector3(0.5, 0.0, 0.85)
const RUN_FRAMES := 105
## From the character's feet.
const CAMERA_OFFSET := Vector3(-1.15, 1.05, 2.7)
const LOOK_OFFSET := Vector3(0.45, 1.12, 0.0)

@onready var _player: RustCharacterController = $Playground/Player
@onready var _hud: CanvasLayer = $Playground/Hud
@onready var _camera: Camera3D = $Camera


func _ready() -> void:
	_hud.hide()
	for label: Label3D in find_children("*", "Label3D"):
		label.hide()
	# Software rendering is slow, and only the last frames are wanted.
	get_viewport().disable_3d = true
	_player.player_controlled = false
	_player.teleport(RUN_FROM)
	_player.move_direction = RUN_DIRECTION.normalized()
	_player.sprint_held = true
	for frame in RUN_FRAMES:
		await get_tree().process_frame

	var feet := _player.global_position
	_camera.look_at_from_position(feet + CAMERA_OFFSET, feet + LOOK_OFFSET)
	_camera.make_current()
	get_viewport().disable_3d = false
	for frame in 3:
		await RenderingServer.frame_post_draw
	get_tree().quit(_save("playground.png"))


func _save(file_name: String) -> Error:
	var picture := get_viewport().get_texture().get_image()
	picture.convert(Image.FORMAT_RGB8)
	return picture.save_png(OS.get_cmdline_user_args()[0].path_join(file_name))
