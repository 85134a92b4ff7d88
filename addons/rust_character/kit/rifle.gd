extends RustCharacterItem
## An assault rifle. Its rate of fire, magazine and reload are the item's settings.

## Emitted for each shot, with where it ended and what it hit there, or null.
signal shot(end: Vector3, collider: Object)

const TRACER_SECONDS := 0.09
const FLASH_SECONDS := 0.04

@export var damage := 12.0
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var max_range := 40.0
## How far a shot may stray to either side.
@export_range(0.0, 20.0, 0.1, "radians_as_degrees") var spread := 0.02
## How far a shot is heard.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var loudness := 18.0
@export_flags_3d_physics var hit_mask := 0xFFFFFFFF

var _fade: Tween

@onready var _flash: Node3D = $Muzzle/Flash
@onready var _tracer: Node3D = $Tracer


func _use() -> void:
	var from := equipment.get_aim_origin()
	var aim := from.direction_to(equipment.get_aim_point())
	var end := from + aim.rotated(Vector3.UP, randf_range(-spread, spread)) * max_range
	var ray := PhysicsRayQueryParameters3D.create(from, end, hit_mask, [character.get_rid()])
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	var collider: Object = hit.get("collider")
	end = hit.get("position", end)
	_show_shot(end)
	var health := RustCharacterHealth.of(collider)
	# A handler of the shot or of a death may take the character out of the tree.
	var place := character.global_position
	shot.emit(end, collider)
	if is_instance_valid(health):
		health.damage(damage, self)
	RustCharacterPerception.make_noise(place, loudness, self)


func _show_shot(end: Vector3) -> void:
	var path := end - muzzle.global_position
	var turn := Basis(Quaternion(Vector3.FORWARD, path.normalized()))
	_tracer.global_transform = Transform3D(turn, muzzle.global_position)
	_tracer.scale = Vector3(1.0, 1.0, path.length())
	_tracer.show()
	_flash.show()
	if _fade:
		_fade.kill()
	_fade = create_tween().set_parallel()
	_fade.tween_callback(_flash.hide).set_delay(FLASH_SECONDS)
	_fade.tween_property(_tracer, "scale", Vector3(0.1, 0.1, path.length()), TRACER_SECONDS)
	_fade.chain().tween_callback(_tracer.hide)
