extends Node3D
## The sample's own keys, and a safety net under the level. The addon does everything else.

## A player who falls below this height returns to the start.
@export var lowest_height := -12.0

@onready var _player: RustCharacterController = $Player
@onready var _state_label: Label = $Hud/State
@onready var _start := _player.global_position


func _physics_process(_delta: float) -> void:
	if Input.is_action_just_pressed(&"sample_hit"):
		_player.take_hit()
	if Input.is_action_just_pressed(&"sample_die"):
		_die_or_revive()
	if Input.is_action_just_pressed(&"sample_restart") or _player.global_position.y < lowest_height:
		_player.teleport(_start)


func _process(_delta: float) -> void:
	_state_label.text = "%s   %.1f m/s" % [_player.get_state_name(), _player.velocity.length()]


func _die_or_revive() -> void:
	if _player.get_state_name() == &"dead":
		_player.revive()
	else:
		_player.die()
