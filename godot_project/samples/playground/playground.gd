extends Node3D
## The sample's own keys. The addon does everything else.

## The number keys switch to these.
@export var presets: Array[RustCharacterRon] = []

@onready var _player: RustCharacterController = $Player
@onready var _npc: Node3D = $Npc
@onready var _lock_marker: Node3D = $Npc/LockMarker


func _physics_process(_delta: float) -> void:
	if Input.is_action_just_pressed(&"sample_hit"):
		_player.take_hit()
	if Input.is_action_just_pressed(&"sample_die"):
		_die_or_revive()
	if Input.is_action_just_pressed(&"sample_lock"):
		_player.lock_target = null if _player.lock_target else _npc
		_lock_marker.visible = _player.lock_target != null


func _unhandled_key_input(event: InputEvent) -> void:
	var index: int = (event as InputEventKey).physical_keycode - KEY_1
	if event.is_pressed() and index >= 0 and index < presets.size():
		_player.apply_preset(presets[index])
		# A preset replaces every setting, and this level has a planet.
		_player.align_to_gravity = true


func _die_or_revive() -> void:
	if _player.get_state_name() == &"dead":
		_player.revive()
	else:
		_player.die()
