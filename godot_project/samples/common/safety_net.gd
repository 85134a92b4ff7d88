extends Node
## Put under a player: returns it to the start on `sample_restart`, or when it falls off the level.

@export var lowest_height := -12.0

@onready var _player: RustCharacterController = get_parent()
@onready var _start := _player.global_position


func _physics_process(_delta: float) -> void:
	if Input.is_action_just_pressed(&"sample_restart") or _player.global_position.y < lowest_height:
		_player.teleport(_start)
