extends "animator_scenario.gd"
## Overrides, profiles and mistakes.

## Suites run side by side, so each process has a file of its own.
var _path := "user://animator_profile_%d.ron" % OS.get_process_id()


func test_a_model_with_neither_bones_nor_clips_gives_one_warning() -> void:
	build()
	player.free()
	skeleton.free()
	model.add_child(MeshInstance3D.new())
	add_child(body)
	animator.attack(&"slash", false)
	animator.hit()
	animator.jump()
	await wait(1.0)
	check_one_warning(["RustCharacterAnimator", model.name, "neither a skeleton"])
	check_equal(report("problems").size(), 1, "problems in the report")


func test_no_model_at_all_gives_one_warning() -> void:
	build()
	model.free()
	add_child(body)
	await wait(1.0)
	check_one_warning(["no model"])


func test_the_facing_can_be_overridden() -> void:
	spawn()
	var axes := {
		RustCharacterAnimator.MODEL_FACING_MINUS_Z: Vector3.FORWARD,
		RustCharacterAnimator.MODEL_FACING_PLUS_X: Vector3.RIGHT,
		RustCharacterAnimator.MODEL_FACING_MINUS_X: Vector3.LEFT,
		RustCharacterAnimator.MODEL_FACING_PLUS_Z: Vector3.BACK,
		RustCharacterAnimator.MODEL_FACING_DETECT: Vector3.BACK,
	}
	for facing: int in axes:
		animator.model_facing = facing
		check_near(report("forward").distance_to(axes[facing]), 0, 0.001, str(facing))


func test_each_wrong_override_gives_one_warning_and_the_rest_works() -> void:
	var mistakes: Array[Array] = [
		[&"clip_names", {"walk": "Stroll"}, "Stroll"],
		[&"clip_names", {"wlak": "walk"}, "wlak"],
		[&"bone_names", {"hips": "Pelvis"}, "Pelvis"],
		[&"upper_body_bone", &"Torso", "Torso"],
		[&"walk_speed", -1.0, "walk_speed"],
		[&"model_facing", 9, "model_facing"],
		[&"run_speed", NAN, "run_speed"],
		[&"jump_takeoff_time", 1.9, "out of order"],
	]
	for mistake in mistakes:
		build()
		animator.set(mistake[0], mistake[1])
		add_child(body)
		check_between(await slide_at(Vector3.BACK * WALK_SPEED), 0, 0.04, "with " + mistake[2])
		check_one_warning([mistake[2]])
		body.free()


func test_each_wrong_call_gives_one_warning() -> void:
	spawn()
	var calls: Dictionary[String, Callable] = {
		"uppercut": animator.attack.bind(&"uppercut", false),
		"prone": animator.set_stance.bind(&"prone"),
		"finite": animator.set_speed.bind(NAN),
	}
	for word in calls:
		for frame in 5:
			calls[word].call()
			await frames(1)
		check_one_warning([word])
	check(not animator.is_attacking() and at("left_foot").is_finite(), "nothing changed")


func test_clips_for_another_skeleton_give_a_warning() -> void:
	build(VARIANTS + "meaningless.glb")
	var other := instance_of(VARIANTS + "unreal.glb")
	var clips: AnimationPlayer = other.get_node("AnimationPlayer")
	player.remove_animation_library(&"")
	player.add_animation_library(&"", clips.get_animation_library(&""))
	other.free()
	add_child(body)
	await frames(3)
	check_one_warning(["bones that the model does not have"])


func test_overrides_apply_while_the_game_runs() -> void:
	spawn()
	await frames(2)
	var standing := at("head").y
	animator.clip_names["idle"] = "crouch_idle"
	await wait(0.3)
	check_between(standing - at("head").y, 0.3, 0.9, "another idle")
	animator.clip_names = {}
	animator.walk_speed = WALK_SPEED / 2
	check_near(await slide_at(Vector3.BACK * WALK_SPEED / 2), 1, 0.1, "slide with a wrong speed")
	animator.jump_takeoff_time = 0.6
	check_near(report("jump")["takeoff"], 0.6, 0.001, "take-off")


func test_a_saved_profile_gives_the_same_set_up() -> void:
	spawn(VARIANTS + "prefixed.glb")
	var found := animator.get_setup_report()
	check_equal(animator.save_profile(_path), OK, "saved")
	animator.profile = _load_profile()
	var loaded := animator.get_setup_report()
	for section: String in ["clips", "bones", "forward", "jump", "problems"]:
		check_equal(loaded[section], found[section], section)
	check_near(loaded["speeds"]["run"], found["speeds"]["run"], 0.0001, "run")


func test_a_profile_with_a_byte_order_mark_crlf_and_comments_adds_a_stance() -> void:
	spawn()
	var lines: Array[String] = [
		"\ufeff// Wounded.",
		"(",
		'  stances: {"injured": {"idle": "crouch_idle", /* low */ "walk": "crouch_walk"}},',
		") // The end.",
	]
	animator.profile = _profile_of("\r\n".join(lines))
	await frames(2)
	var standing := at("head").y
	animator.set_stance(&"injured")
	check_between(await slide_at(Vector3.BACK * 0.9), 0, 0.04, "slide")
	check_between(standing - at("head").y, 0.3, 0.9, "lowered head")


func test_a_wrong_profile_names_its_file_line_and_field_and_changes_nothing() -> void:
	spawn()
	animator.profile = _profile_of('(speeds: {"walk": 1.0})')
	animator.profile = _profile_of('(\n  clips: {"idle": "walk"},\n  speeds: {"run": -2},\n)')
	await frames(5)
	check_one_warning([_path, "line 3", "speeds.run"])
	check_equal(report("clips")["idle"], "idle", "idle")
	check_near(report("speeds")["walk"], 1.0, 0.001, "the speed from the profile before")


func _profile_of(text: String) -> RustCharacterRon:
	FileAccess.open(_path, FileAccess.WRITE).store_string(text)
	return _load_profile()


func _load_profile() -> RustCharacterRon:
	var profile := ResourceLoader.load(_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	DirAccess.remove_absolute(_path)
	return profile
