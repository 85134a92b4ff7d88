extends Area3D
## Throws a character along the pad's own up axis, by writing to its velocity.

@export_range(0.0, 30.0, 0.1, "suffix:m/s") var launch_speed := 9.0


func _on_body_entered(body: Node3D) -> void:
	var character := body as CharacterBody3D
	if character:
		var up := global_basis.y
		character.velocity = character.velocity.slide(up) + up * launch_speed
