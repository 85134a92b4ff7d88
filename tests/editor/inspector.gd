@tool
extends "editor_test.gd"
## What the inspector shows, hides and offers.


func test_properties_hide_when_they_do_not_apply() -> void:
	var player := await make_character(add_model())
	for case: Array in [
		[player, "player_controlled", false, "input_jump"],
		[player, "dodge_distance", 0.0, "dodge_time"],
		[player.get_node("Camera"), "mode", RustCharacterCamera.MODE_FIRST_PERSON, "distance"],
		[player.get_node("Animator"), "look_ik", false, "look_yaw_limit"],
	]:
		await select(case[0])
		check(_editor_of(case[3]) != null, case[3] + " shows at first")
		await edit(case[0], case[1], case[2])
		check(_editor_of(case[3]) == null, case[3] + " hides")
		await undo()
		check(_editor_of(case[3]) != null, case[3] + " shows again")


func test_angles_are_in_degrees() -> void:
	var camera := (await make_character(add_model())).get_node("Camera")
	await select(camera)
	var slider: EditorSpinSlider = controls("EditorSpinSlider", _editor_of("min_pitch"))[0]
	check(absf(slider.value - rad_to_deg(camera.min_pitch)) < 0.01, "it shows %s" % slider.value)
	slider.value = -45.0
	check(is_equal_approx(camera.min_pitch, -PI / 4), "it stores %s" % camera.min_pitch)


func test_clips_and_bones_are_drop_downs() -> void:
	var player := await make_character(add_model())
	var animator: RustCharacterAnimator = player.get_node("Animator")
	var report := animator.get_setup_report()
	for case: Array in [
		[player, "attack_clip", report.clips.punch],
		[animator, "upper_body_bone", report.bones.head]
	]:
		await select(case[0])
		await _choose(controls("OptionButton", _editor_of(case[1]))[0], case[2])
		check_equal(case[0].get(case[1]), case[2], case[1])


func test_a_finding_is_shown_corrected_and_saved_as_a_profile() -> void:
	var animator: RustCharacterAnimator = (await make_character(add_model())).get_node("Animator")
	var clips: Dictionary = animator.get_setup_report().clips
	await select(animator)
	check_equal(_role_menu("slash").text, clips.slash + " (auto)", "what was found")
	await _choose(_role_menu("slash"), clips.punch)
	check_equal(animator.get_setup_report().clips.slash, clips.punch, "the correction")

	button("Save as Profile...").pressed.emit()
	var dialog: FileDialog = controls("FileDialog", button("Save as Profile...").get_parent())[0]
	dialog.hide()
	dialog.file_selected.emit("res://corrected.ron")
	await undo()
	check_equal(_role_menu("slash").text, clips.slash + " (auto)", "undone")
	await edit(animator, "profile", load("res://corrected.ron"))
	check_equal(_role_menu("slash").text, clips.punch + " (auto)", "from the profile")
	var profile := animator.profile
	profile.text = "// Edited.\n" + profile.text
	check_equal(ResourceSaver.save(profile), OK, "saving an edit")
	check_equal(FileAccess.get_file_as_string("res://corrected.ron"), profile.text, "the file")


func test_scrubbing_an_action_poses_the_model_and_saves_nothing() -> void:
	var model := add_model()
	var player := await make_character(model)
	level.set_editable_instance(model, true)
	player.actions = [load(Addon.path("actions/combo_1.tres"))]
	var skeleton: Skeleton3D = player.find_children("*", "Skeleton3D")[0]
	var hand: BoneAttachment3D = skeleton.find_children("*", "BoneAttachment3D")[0]
	var socket := add(BoneAttachment3D.new(), skeleton)
	socket.bone_name = hand.bone_name
	EditorInterface.edit_resource(player.actions[0])
	await settle()
	var before := [save(), hand.position]
	var timeline: Control = controls("RustCharacterTimeline", EditorInterface.get_inspector())[0]
	var click := InputEventMouseMotion.new()
	click.button_mask = MOUSE_BUTTON_MASK_LEFT
	click.position = timeline.get_global_rect().position + timeline.size * Vector2(0.2, 0.5)
	timeline.get_viewport().push_input(click)
	await settle()
	check(hand.position.distance_to(before[1]) > 0.3, "the sword is raised")
	check_equal(save(), before[0], "the scene")
	await select(player)
	check(hand.position.is_equal_approx(before[1]), "the pose goes with the timeline")


func _editor_of(property: String) -> EditorProperty:
	for editor: EditorProperty in controls("EditorProperty", EditorInterface.get_inspector()):
		if editor.get_edited_property() == property:
			return editor
	return null


func _role_menu(role: String) -> OptionButton:
	return EditorInterface.get_inspector().find_child(role, true, false)


func _choose(menu: OptionButton, text: String) -> void:
	for index in menu.item_count:
		if menu.get_item_text(index) == text:
			menu.select(index)
			menu.item_selected.emit(index)
			break
	await settle()
