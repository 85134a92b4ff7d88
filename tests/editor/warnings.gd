@tool
extends "editor_test.gd"
## Each mistake shows in the Scene dock with its fix, and goes when it is put right.

const INTERPOLATION := "physics/common/physics_interpolation"
## The animator looks at its model twice a second, and the dock redraws half a second later.
const DOCK_FRAMES := 70


func test_each_mistake_names_its_fix() -> void:
	var player := await _sound_character()
	var collider := player.get_node("CollisionShape3D")
	var animator := player.get_node("Animator")
	var action := RustCharacterAction.new()
	action.clip = &"Juggle"
	var actions: Array[RustCharacterAction] = [action]
	for case: Array in [
		[collider, "shape", null, player, "Add a CollisionShape3D with a CapsuleShape3D"],
		[collider, "position", Vector3(0, -0.1, 0), player, "Move the CollisionShape3D up by 1.0"],
		[player, "scale", Vector3(2, 2, 2), player, "scale the model"],
		[level, "scale", Vector3(2, 2, 2), player, "its parents"],
		[player, "attack_clip", &"Moonwalk", player, '"Moonwalk", which the model has no clip'],
		[player, "actions", actions, player, '"Juggle", which the model has no clip'],
		[animator, "clip_names", {"walk": "Stroll"}, animator, "Stroll"],
		[animator, "upper_body_bone", &"Tail", animator, "Tail"],
		[animator, "model_path", ^"../Camera", animator, "neither a skeleton"],
	]:
		await edit(case[0], case[1], case[2])
		await settle(DOCK_FRAMES)
		check(case[4] in _warning(case[3]), "%s gives '%s'" % [case[1], _warning(case[3])])
		await undo()
		await settle(DOCK_FRAMES)
		check_equal(_warning(case[3]), "", "after undoing " + case[1])


func test_physics_interpolation_off() -> void:
	var player := await _sound_character()
	ProjectSettings.set_setting(INTERPOLATION, false)
	await settle(DOCK_FRAMES)
	check("Physics > Common > Physics Interpolation" in _warning(player), _warning(player))


func test_bare_nodes() -> void:
	for case: Array in [
		[RustCharacterController.new(), "no model"],
		[RustCharacterDebugOverlay.new(), "child of a RustCharacterController"],
		[RustCharacterAnimator.new(), "Add one with a skeleton"],
	]:
		var node := add(case[0], add(Node3D.new()))
		await select(node)
		await settle(DOCK_FRAMES)
		check(case[1] in _warning(node), "%s says '%s'" % [node.name, _warning(node)])


func _sound_character() -> RustCharacterController:
	ProjectSettings.set_setting(INTERPOLATION, true)
	var player := await make_character(add_model())
	await settle(DOCK_FRAMES)
	for node: Node in player.get_children() + [player]:
		check_equal(_warning(node), "", "a new character's " + node.name)
	return player


## The tooltip of the node's warning sign, on one line.
func _warning(node: Node) -> String:
	var dock := controls("SceneTreeDock")[0]
	var item: TreeItem = controls("Tree", controls("SceneTreeEditor", dock)[0]).back().get_root()
	while item.get_metadata(0) != node.get_path():
		item = item.get_next_in_tree()
	for index in item.get_button_count(0):
		var tooltip := item.get_button_tooltip_text(0, index)
		if "warning" in tooltip:
			return RegEx.create_from_string("\\s+").sub(tooltip, " ", true)
	return ""
