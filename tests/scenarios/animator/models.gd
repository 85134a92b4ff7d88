extends "animator_scenario.gd"
## The same character in the forms that other tools give it, with nothing configured.

const ROLES: Dictionary[String, String] = {
	"strafe_left": "walk_left",
	"strafe_right": "walk_right",
	"roll": "dodge",
	"jump_start": "jump",
	"jump_air": "fall",
	"jump_land": "land",
}


func test_an_animated_prop_is_not_taken_for_the_character() -> void:
	for holder: String in ["hand", "beside"]:
		build()
		var prop := MeshInstance3D.new()
		var spinner := AnimationPlayer.new()
		var clips := AnimationLibrary.new()
		clips.add_animation(&"fire", Animation.new())
		spinner.add_animation_library(&"", clips)
		prop.add_child(spinner)
		var parent: Node = skeleton if holder == "hand" else body
		parent.add_child(prop)
		parent.move_child(prop, 0)
		add_child(body)
		check_between(await slide_at(Vector3.BACK * WALK_SPEED), 0, 0.04, holder)
		body.free()


func test_a_tree_that_was_left_on_the_model_gives_way() -> void:
	build()
	var leftover := AnimationTree.new()
	var idle := AnimationNodeAnimation.new()
	idle.animation = &"idle"
	leftover.tree_root = idle
	leftover.anim_player = "../%s/AnimationPlayer" % model.name
	body.add_child(leftover)
	add_child(body)
	check_between(await slide_at(Vector3.BACK * WALK_SPEED), 0, 0.04, "slide")
	animator.free()
	check(leftover.active, "it is on again without the animator")


func test_a_model_with_only_a_run_does_not_hold_its_arms_out() -> void:
	build()
	animator.clip_names = {"idle": "", "walk": ""}
	add_child(body)
	await wait(0.5)
	check_one_warning(["an idle"])
	check_between(at("left_hand").distance_to(at("right_hand")), 0.2, 0.8, "the hands' span")


func test_every_variant_is_understood() -> void:
	var truths: Dictionary = JSON.parse_string(
		FileAccess.get_file_as_string(VARIANTS + "variants.json")
	)
	for file: String in truths:
		var truth: Dictionary = truths[file]
		if truth["clips"].is_empty():
			continue
		spawn(VARIANTS + file)
		_check_report(file, truth)
		for speed: float in [WALK_SPEED / 2, RUN_SPEED]:
			check_between(await slide_at(Vector3.BACK * speed), 0, 0.04, file + " slide")
			check_between(at("hips").slide(Vector3.UP).length(), 0, 0.2, file + " drift")
		body.free()


func test_the_sample_has_its_stated_speeds_and_its_jump_is_found() -> void:
	spawn()
	check_equal(player.get_animation(&"walk").has_meta(&"speed_mps"), true, "imported speed")
	check_near(report("speeds")["walk"], WALK_SPEED, 0.0005, "walk")
	check_near(report("speeds")["run"], RUN_SPEED, 0.0005, "run")
	check_near(report("jump")["takeoff"], 0.75, 2 * FRAME, "take-off")
	check_near(report("jump")["landing"], 1.35, 2 * FRAME, "landing")
	check_equal(report("bones")["upper_body"], "Spine1", "upper body")
	check_equal(report("guesses") + report("problems"), [], "guesses and problems")


func test_a_speed_in_the_file_wins_over_the_measured_one() -> void:
	build()
	own_clips().get_animation(&"walk").set_meta(&"speed_mps", 1.5)
	add_child(body)
	check_near(report("speeds")["walk"], 1.5, 0.001, "walk")


func test_clips_from_a_second_file_that_all_have_one_name() -> void:
	build(VARIANTS + "mixamo.glb")
	var source := instance_of(VARIANTS + "mixamo.glb")
	var names: Dictionary[String, String] = {"idle": "Breathing Idle", "walk": "Walking"}
	player.remove_animation_library(&"")
	for role in names:
		var library := AnimationLibrary.new()
		library.add_animation(&"mixamo_com", _clip_of(source, role))
		library.add_animation(&"Take 001", Animation.new())
		player.add_animation_library(names[role], library)
	source.free()
	add_child(body)
	check_equal(report("clips")["idle"], "Breathing Idle/mixamo_com", "idle")
	check_equal(report("clips")["walk"], "Walking/mixamo_com", "walk")
	check_between(await slide_at(Vector3.BACK * WALK_SPEED), 0, 0.04, "slide")


func test_a_library_added_while_the_game_runs_is_taken_up() -> void:
	spawn(VARIANTS + "bare.glb")
	await frames(2)
	check_equal(report("clips")["run"], "built-in/run", "run at first")
	var source := instance_of(VARIANTS + "bare_clips.glb")
	var clips: AnimationPlayer = source.get_node("AnimationPlayer")
	var added := AnimationPlayer.new()
	added.add_animation_library(&"moves", clips.get_animation_library(&""))
	source.free()
	model.add_child(added, true)
	check_equal(report("clips")["run"], "moves/run", "run")
	check_between(await slide_at(Vector3.BACK * RUN_SPEED), 0, 0.04, "slide")


func test_motion_decides_when_names_say_nothing() -> void:
	build()
	var library := own_clips()
	var names: Dictionary[String, String] = {
		"run": "A1", "death": "A2", "idle": "A3", "jump": "A4", "walk": "A5", "walk_back": "A6"
	}
	for clip_name in library.get_animation_list():
		if clip_name in names:
			library.rename_animation(clip_name, names[clip_name])
		else:
			library.remove_animation(clip_name)
	add_child(body)
	for role in names:
		check_equal(report("clips").get(role), names[role], role)


func test_a_retargeted_skeleton_with_a_unique_name_and_a_motion_scale() -> void:
	build(VARIANTS + "baked_travel.glb")
	var library := own_clips()
	skeleton.name = "GeneralSkeleton"
	skeleton.unique_name_in_owner = true
	skeleton.motion_scale = 0.5
	for clip_name in library.get_animation_list():
		var clip := library.get_animation(clip_name)
		for track in clip.get_track_count():
			clip.track_set_path(
				track, "%GeneralSkeleton:" + clip.track_get_path(track).get_subname(0)
			)
			if clip.track_get_type(track) == Animation.TYPE_POSITION_3D:
				for key in clip.track_get_key_count(track):
					clip.track_set_key_value(track, key, clip.track_get_key_value(track, key) * 2)
	add_child(body)
	check_near(report("speeds")["walk"], WALK_SPEED, 0.02, "walk")
	check_between(await slide_at(Vector3.BACK * WALK_SPEED), 0, 0.04, "slide")
	check_between(at("hips").y, 0.8, 1.0, "hip height")


func test_speeds_follow_the_scale_of_the_model() -> void:
	spawn()
	model.scale *= 2
	await frames(1)
	check_near(report("speeds")["walk"], 2 * WALK_SPEED, 0.01, "walk")
	check_between(await slide_at(Vector3.BACK * 3), 0, 0.04, "slide")


func test_what_is_missing_has_a_stand_in() -> void:
	spawn(VARIANTS + "minimal.glb")
	animator.use_built_in_clips = false
	await frames(2)
	var head := at("head")
	animator.hit()
	check_between(await reach_of("head", 0.2), 0.05, 0.4, "flinch")
	animator.jump()
	check_between(await reach_of("left_foot", 0.3), 0.1, 1.0, "held leap")
	animator.back_to_moving()
	animator.set_stance(&"crouched")
	await wait(1.0)
	check_between(head.y - at("head").y, 0.25, 0.6, "squat")
	check_between(at("left_foot").y, 0.0, 0.15, "foot in the squat")
	animator.die()
	await wait(1.5)
	check_between(at("head").y, 0.0, 0.4, "toppled head")


func test_a_model_without_a_skeleton_plays_its_clips() -> void:
	build()
	model.free()
	model = Node3D.new()
	var lid := Node3D.new()
	lid.name = "Lid"
	lid.position.y = 1.0
	model.add_child(lid)
	model.add_child(AnimationPlayer.new(), true)
	var library := AnimationLibrary.new()
	library.add_animation(&"idle", Animation.new())
	var walk := Animation.new()
	walk.track_set_path(walk.add_track(Animation.TYPE_POSITION_3D), ^"Lid")
	for key in 3:
		walk.position_track_insert_key(0, key * 0.5, Vector3.UP * (1.0 + 0.2 * (key % 2)))
	library.add_animation(&"walk", walk)
	player.add_animation_library(&"", library)
	body.add_child(model)
	add_child(body)
	await frames(2)
	check_near(lid.position.y, 1.0, 0.001, "at rest")
	animator.set_speed(report("speeds")["walk"])
	check(await wait_until(func() -> bool: return lid.position.y > 1.18, 2.0), "the lid bobs")


func _clip_of(source: Node, clip_name: String) -> Animation:
	var clips: AnimationPlayer = source.get_node("AnimationPlayer")
	return clips.get_animation(clip_name)


func _check_report(file: String, truth: Dictionary) -> void:
	var forward := Vector3.BACK if truth["faces"] == "+Z" else Vector3.FORWARD
	check_equal(report("forward"), forward, file + " forward")
	for role: String in ["hips", "head", "left_foot", "right_foot", "left_hand", "right_hand"]:
		check_equal(report("bones").get(role), truth["bones"][role], "%s %s" % [file, role])
	for clip: String in truth["clips"]:
		var role: String = ROLES.get(clip, clip)
		check_equal(report("clips").get(role), truth["clips"][clip], "%s %s" % [file, role])
		if clip in truth["speeds"]:
			var speed: float = truth["speeds"][clip]
			check_near(report("speeds")[role], speed, 0.02 * speed, "%s %s speed" % [file, role])
