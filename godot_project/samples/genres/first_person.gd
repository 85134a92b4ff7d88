extends Node3D
## Names what the player could use. The controller itself calls `use()` on it.

@onready var _player: RustCharacterController = $Player
@onready var _prompt: Label = $Hud/Prompt


func _physics_process(_delta: float) -> void:
	var target := _player.get_interaction_target()
	_prompt.text = "E   %s" % target.get_meta(&"prompt") if target else ""
