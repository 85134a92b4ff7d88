extends Area3D
## Spins until a character takes it.

## In radians per second.
const SPIN := 3.0


func _physics_process(delta: float) -> void:
	rotate_y(SPIN * delta)


func _on_body_entered(_body: Node3D) -> void:
	queue_free()
