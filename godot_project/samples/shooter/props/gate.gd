extends Area3D
## The way out.

signal passed

var is_open := false:
	set(open):
		is_open = open
		($Portal as Node3D).visible = open


func _on_body_entered(body: Node3D) -> void:
	if is_open and body.is_in_group(&"player"):
		passed.emit()
