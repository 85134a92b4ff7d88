extends AnimatableBody3D
## Slides to and fro, spins, or both. Characters ride on it with no further set-up.

## From where it starts to its far end, in metres.
@export var travel := Vector3.ZERO
@export_range(0.1, 20.0, 0.1, "suffix:s") var seconds_each_way := 3.0
@export_range(0.0, 10.0, 0.1, "suffix:s") var seconds_at_each_end := 1.5
@export_range(-360.0, 360.0, 1.0, "radians_as_degrees", "suffix:°/s") var spin := 0.0

var _seconds := 0.0

@onready var _home := transform


func _physics_process(delta: float) -> void:
	_seconds += delta
	var rest := seconds_at_each_end / 2.0
	var clock := pingpong(_seconds, seconds_each_way + seconds_at_each_end)
	var progress := smoothstep(rest, rest + seconds_each_way, clock)
	transform = _home.rotated_local(Vector3.UP, spin * _seconds).translated(travel * progress)
