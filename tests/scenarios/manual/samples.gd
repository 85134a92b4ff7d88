extends CharacterScenario
## Every GDScript block of the README and the manual is a whole script. Each is attached to a ready
## player, or added under it, and has to get through some play with no error or warning.

const PLAY: Array[StringName] = [&"move_forward", &"jump", &"attack", &"crouch"]


func test_every_sample_runs() -> void:
	add_ground()
	var root := ProjectSettings.globalize_path("res://").path_join("..")
	var pages := Array(DirAccess.get_files_at(root + "/docs")).map(
		func(page: String) -> String: return "docs/" + page
	)
	var blocks := RegEx.create_from_string("(?s)```gdscript\\s+(.*?)```")
	for page: String in ["README.md"] + pages:
		var found := blocks.search_all(FileAccess.get_file_as_string(root.path_join(page)))
		for index in found.size():
			var compiles := await _run(found[index].get_string(1))
			var messages := errors + warnings
			check(
				compiles and messages.is_empty(), "%s, sample %d: %s" % [page, index + 1, messages]
			)
			errors.clear()
			warnings.clear()


func test_no_recipe_is_longer_than_ten_lines() -> void:
	var path := ProjectSettings.globalize_path("res://").path_join("../docs/recipes.md")
	var blocks := RegEx.create_from_string("(?s)```gdscript\\s+(.*?)```")
	for block in blocks.search_all(FileAccess.get_file_as_string(path)):
		check_between(block.get_string(1).count("\n"), 1, 10, block.get_string(1))


func _run(source: String) -> bool:
	var script := GDScript.new()
	script.source_code = source
	if script.reload() != OK:
		return false
	var stage := Node3D.new()
	stage.add_child(make_player())
	var host := _host_for(script.get_instance_base_type(), stage)
	host.set_script(script)
	for property in script.get_script_property_list():
		if property.hint == PROPERTY_HINT_NODE_TYPE:
			host.set(property.name, _part_of_type(property.hint_string, stage))
	add_child(stage)
	await wait(0.2)
	for action: StringName in PLAY.filter(InputMap.has_action):
		await tap(action, 0.8)
	for method in script.get_script_method_list():
		if method.args.is_empty() and not method.name.begins_with("_"):
			if is_instance_valid(host):
				await host.call(method.name)
			await wait(0.2)
	stage.free()
	return true


func _host_for(type: StringName, stage: Node) -> Node:
	if type.begins_with("RustCharacter"):
		return _part_of_type(type, stage)
	var host: Node = ClassDB.instantiate(type)
	stage.add_child(host)
	if host is CharacterBody3D:
		# A user's own body, with the ready player's collider, model and animator.
		for part: Node in [player.get_node("CollisionShape3D"), model, animator]:
			part.owner = null
			part.reparent(host, false)
		player.free()
	return host


## The stage's own node of one of the addon's classes. Any other node is made.
func _part_of_type(type: StringName, stage: Node) -> Node:
	var is_ours := type.begins_with("RustCharacter")
	var found := stage.find_children("*", type, true, false)
	if is_ours and found:
		return found[0]
	var part: Node = ClassDB.instantiate(type)
	(player if is_ours else stage).add_child(part)
	return part
