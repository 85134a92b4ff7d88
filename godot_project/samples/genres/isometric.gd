extends Node3D
## Marks the point that the player aims at.

@onready var _rig: RustCharacterCamera = $Player/Camera
@onready var _marker: Node3D = $AimMarker


func _physics_process(_delta: float) -> void:
	_marker.global_position = _rig.get_aim_point()
