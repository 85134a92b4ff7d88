extends RustCharacterController
## A swordsman, who is thrown back by the blow that kills it.

signal fell

## In m/s, away from the blow and upward.
const THROW := Vector2(2.5, 2.0)

@export var paint: Material


func _ready() -> void:
	for mesh: MeshInstance3D in $Model.find_children("*", "MeshInstance3D"):
		mesh.material_overlay = paint


func _on_health_died() -> void:
	collision_layer = 0
	remove_from_group(&"enemies")
	start_ragdoll(-facing * THROW.x + up_direction * THROW.y)
	fell.emit()
