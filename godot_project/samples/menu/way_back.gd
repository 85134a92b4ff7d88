extends CanvasLayer
## Stays over any sample that the menu opens, and leads back to the menu.

const MENU := "res://samples/menu/menu.tscn"


func _input(event: InputEvent) -> void:
	if event.is_action_pressed(&"sample_menu"):
		get_tree().paused = false
		get_tree().change_scene_to_file(MENU)
		queue_free()
