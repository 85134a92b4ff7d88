extends StaticBody3D
## Turns a lamp on or off when it is used.

@export var lamp: Node3D


func use() -> void:
	lamp.visible = not lamp.visible
