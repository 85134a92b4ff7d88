extends Area3D
## Something that the player can use while it is on a collision layer.

signal used

@export var prompt := ""


func use() -> void:
	used.emit()
