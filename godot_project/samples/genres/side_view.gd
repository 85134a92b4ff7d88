extends Node3D
## Shows the hero's state over its head.

@onready var _label: Label3D = $Player/StateLabel


func _on_state_changed(_from: StringName, to: StringName) -> void:
	_label.text = to.to_upper()
