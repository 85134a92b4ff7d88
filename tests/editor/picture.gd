@tool
extends "editor_test.gd"
## Takes the manual's picture of the editor.


func take(plugin: EditorPlugin, file: String) -> void:
	var window := EditorInterface.get_base_control().get_window()
	window.mode = Window.MODE_WINDOWED
	window.size = Vector2i(1280, 800)
	path = "res://level.tscn"
	await open_level()
	ProjectSettings.set_setting("physics/common/physics_interpolation", true)
	var player := await make_character(add_model())
	await select(player.get_node("Animator"))
	controls("FoldableContainer", EditorInterface.get_inspector())[0].expand()
	EditorInterface.set_main_screen_editor("3D")
	plugin.hide_bottom_panel()
	await settle(30)
	RenderingServer.force_draw()
	var picture := window.get_texture().get_image()
	picture.convert(Image.FORMAT_RGB8)
	picture.save_png(file)
