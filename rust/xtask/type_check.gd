extends SceneTree
## Compiles every script of a project. Each fault prints an error, which fails `cargo xtask lint`.


func _initialize() -> void:
	if _compiles_quietly("var untyped = 1"):
		push_error("This project allows untyped declarations. Make that warning an error.")
	_compile_scripts_in("res://")
	quit()


func _compiles_quietly(source: String) -> bool:
	var script := GDScript.new()
	script.source_code = source
	Engine.print_error_messages = false
	var result := script.reload()
	Engine.print_error_messages = true
	return result == OK


func _compile_scripts_in(folder: String) -> void:
	for entry in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			_compile_scripts_in(folder.path_join(entry))
		elif entry.ends_with(".gd"):
			load(folder.path_join(entry))
