@tool
extends EditorPlugin
## Runs the editor's tests, in the project that `cargo xtask test` makes from the release archive:
## godot --headless --editor -- test

const EngineLog := preload("../harness/engine_log.gd")
const EditorTest := preload("editor_test.gd")
const Picture := preload("picture.gd")
const SCRIPTS: Array[GDScript] = [
	preload("make_character.gd"),
	preload("warnings.gd"),
	preload("inspector.gd"),
	preload("help.gd"),
	preload("first_game.gd"),
]


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.is_empty():
		return
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	if arguments[0] == "picture":
		await Picture.new().take(self, arguments[1])
	else:
		await _run_tests()
	EditorInterface.close_scene()
	await get_tree().process_frame
	get_tree().quit()


func _run_tests() -> void:
	var engine_log := EngineLog.new()
	OS.add_logger(engine_log)
	var passed := 0
	var failed := 0
	for script in SCRIPTS:
		for method in script.get_script_method_list():
			var title: String = method["name"]
			if not title.begins_with("test_"):
				continue
			var test: EditorTest = script.new()
			await test.open_level()
			await test.call(title)
			var failures := test.failures + engine_log.errors + engine_log.warnings
			if test.checks == 0:
				failures.append("it checked nothing")
			print("FAIL " if failures else "PASS ", "editor/", title.trim_prefix("test_"))
			for failure: String in failures:
				print("    ", failure.c_escape())
			passed += int(failures.is_empty())
			failed += int(not failures.is_empty())
			engine_log.errors.clear()
			engine_log.warnings.clear()
	OS.remove_logger(engine_log)
	print("%d passed, %d failed" % [passed, failed])
