extends Node
## Runs every `test_*` method of every script under res://scenarios, each in a new world.
## `-- --only=stairs,jump` runs the tests whose "script/method" name contains one of the words.

signal frame_drawn

const EngineLog := preload("engine_log.gd")
const SCENARIOS := "res://scenarios"

var _log := EngineLog.new()
var _passed := 0
var _failed := 0


func _ready() -> void:
	# Tests resume after every other node, so they see what would be on screen.
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = 1 << 30
	OS.add_logger(_log)
	print("Physics: ", ProjectSettings.get_setting_with_override("physics/3d/physics_engine"))
	for path in _scripts_in(SCENARIOS):
		await _run_script(path)
	OS.remove_logger(_log)
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(0 if _passed > 0 and _failed == 0 else 1)


func _process(_delta: float) -> void:
	frame_drawn.emit()


func _scripts_in(folder: String) -> Array[String]:
	var paths: Array[String] = []
	for entry in ResourceLoader.list_directory(folder):
		if entry.ends_with("/"):
			paths.append_array(_scripts_in(folder.path_join(entry)))
		elif entry.ends_with(".gd"):
			paths.append(folder.path_join(entry))
	return paths


func _run_script(path: String) -> void:
	var script: GDScript = load(path)
	var topic := path.trim_prefix(SCENARIOS + "/").get_basename()
	if script == null or not script.can_instantiate():
		_report(topic, ["the script does not compile"])
		return
	for method in script.get_script_method_list():
		var method_name: String = method["name"]
		var title := "%s/%s" % [topic, method_name.trim_prefix("test_")]
		if method_name.begins_with("test_") and _is_wanted(title):
			_report(title, await _run_test(script, method_name))


func _is_wanted(title: String) -> bool:
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--only="):
			var words := Array(argument.trim_prefix("--only=").split(","))
			return words.any(func(word: String) -> bool: return word in title)
	return true


func _run_test(script: GDScript, method_name: String) -> Array[String]:
	# The old world has to outlive the swap, or the viewport reports an error.
	var old_world := get_viewport().world_3d
	get_viewport().world_3d = World3D.new()
	old_world = null
	var scenario: Scenario = script.new()
	scenario.frame_drawn = frame_drawn
	scenario.warnings = _log.warnings
	scenario.errors = _log.errors
	await frame_drawn
	get_tree().root.add_child(scenario)
	await scenario.call(method_name)
	var failures := scenario.failures
	if scenario.checks == 0:
		failures.append("it checked nothing")
	scenario.free()
	_restore_engine()
	await frame_drawn
	for message: String in _log.errors + _log.warnings:
		failures.append("unexpected message: " + message)
	_log.errors.clear()
	_log.warnings.clear()
	return failures


func _restore_engine() -> void:
	get_tree().paused = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = 60
	for action in InputMap.get_actions():
		Input.action_release(action)
	InputMap.load_from_project_settings()


func _report(title: String, failures: Array[String]) -> void:
	if failures.is_empty():
		_passed += 1
		print("PASS ", title)
	else:
		_failed += 1
		print("FAIL %s\n    %s" % [title, "\n    ".join(failures.slice(0, 12))])
