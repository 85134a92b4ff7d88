extends AnimatableBody3D
## Slides open or shut when it is used.

const SECONDS := 0.6

@export var travel := Vector3.ZERO

var _is_open := false

@onready var _shut := position


func use() -> void:
	_is_open = not _is_open
	var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.set_trans(Tween.TRANS_SINE)
	tween.tween_property(self, ^"position", _shut + travel if _is_open else _shut, SECONDS)
