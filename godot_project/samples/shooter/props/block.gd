@tool
extends StaticBody3D
## A piece of wall with a coping, standing on its origin.

const COPING_HEIGHT := 0.16
const COPING_OVERHANG := 0.16

@export var size := Vector3.ONE:
	set(value):
		size = value
		if is_node_ready():
			_fit()


func _ready() -> void:
	_fit()


func _fit() -> void:
	var shape: CollisionShape3D = $Shape
	var stones: Node3D = $Stones
	var coping: Node3D = $Coping
	(shape.shape as BoxShape3D).size = size
	shape.position.y = size.y / 2.0
	stones.position.y = size.y / 2.0
	stones.scale = size
	coping.position.y = size.y
	coping.scale = Vector3(size.x + COPING_OVERHANG, COPING_HEIGHT, size.z + COPING_OVERHANG)
