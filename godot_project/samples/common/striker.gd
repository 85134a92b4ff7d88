extends Area3D
## Put under a player: knocks rigid bodies away when an action reaches its `strike` event.

## Only what is this far to the front is struck: the cosine of the angle.
const IN_FRONT := 0.3

@export_range(0.0, 20.0, 0.1, "suffix:m/s") var knock_speed := 5.0

@onready var _player: RustCharacterController = get_parent()


func _ready() -> void:
	_player.action_event.connect(_on_action_event)


func _on_action_event(_action: StringName, event: StringName) -> void:
	if event != &"strike":
		return
	for body in get_overlapping_bodies():
		var crate := body as RigidBody3D
		var toward := (body.global_position - global_position).slide(Vector3.UP).normalized()
		if crate and toward.dot(_player.facing) > IN_FRONT:
			crate.apply_impulse((toward + Vector3.UP).normalized() * knock_speed * crate.mass)
