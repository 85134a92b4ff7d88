extends "animator_scenario.gd"
## States, attacks and hits, read from the bones.


class Listener:
	extends Node
	var heard: Array[String] = []

	func note(what: String) -> void:
		heard.append(what)


func test_the_graph_is_a_state_machine_under_one_shots() -> void:
	spawn()
	var graph: AnimationNodeBlendTree = animator.tree_root
	check(graph.get_node(&"states") is AnimationNodeStateMachine, "state machine")
	for layer: StringName in [&"upper_body", &"full_body", &"hit"]:
		check(graph.get_node(layer) is AnimationNodeOneShot, layer)
	check(not animator.has_animation(&"roll"), "the clips are private")


func test_a_jump_goes_through_its_states_without_rising_by_itself() -> void:
	spawn()
	await frames(2)
	var standing := at("hips").y
	var playback: AnimationNodeStateMachinePlayback = animator.get("parameters/states/playback")
	animator.jump()
	check_equal(animator.current_state(), &"jump", "at once")
	var highest := 0.0
	for frame in 60:
		await frames(1)
		highest = maxf(highest, at("hips").y)
	check_between(highest, 0, standing + 0.01, "hips in the air")
	check_equal([animator.current_state(), playback.get_current_node()], [&"fall", &"fall"], "then")
	animator.land()
	await wait(0.2)
	check_between(standing - at("hips").y, 0.1, 0.6, "crouch of the landing")
	animator.fall()
	await frames(5)
	check_equal(playback.get_current_node(), &"fall", "after losing the floor")
	animator.back_to_moving()
	await wait(0.5)
	check_near(at("hips").y, standing, 0.02, "standing again")


func test_quick_changes_of_state_never_pop() -> void:
	spawn()
	await frames(2)
	for method: StringName in [&"jump", &"jump", &"land", &"back_to_moving", &"jump", &"fall"]:
		animator.call(method)
		check_between(await largest_step_of("head", 0.1), 0, 0.15, "step after " + method)


func test_an_attack_on_the_move_leaves_the_legs_walking() -> void:
	spawn()
	animator.set_speed(WALK_SPEED)
	var walker := skeleton
	spawn()
	animator.set_speed(WALK_SPEED)
	await wait(1.0)
	animator.attack(&"slash", true)
	var furthest: Dictionary[String, float] = {"left_foot": 0.0, "right_hand": 0.0}
	while animator.is_attacking():
		await frames(1)
		for role in furthest:
			var walking := walker.get_bone_global_pose(walker.find_bone(report("bones")[role]))
			furthest[role] = maxf(furthest[role], at(role).distance_to(walking.origin))
	check_between(furthest["right_hand"], 0.4, 2.0, "hand, against one that only walks")
	check_between(furthest["left_foot"], 0, 0.001, "foot, against one that only walks")


func test_a_jump_after_a_standing_attack_neither_freezes_nor_replays_it() -> void:
	spawn()
	animator.attack(&"slash", false)
	check(animator.is_attacking(), "attacking at once")
	await wait(0.2)
	animator.jump()
	await wait(0.6)
	check(not animator.is_attacking(), "over in the air")
	animator.back_to_moving()
	await wait(0.4)
	check_between(await reach_of("right_hand", 1.0), 0, 0.05, "hand afterwards")


func test_a_hit_interrupts_an_attack_and_shows_in_the_air() -> void:
	spawn()
	animator.attack(&"punch", false)
	await frames(5)
	animator.hit()
	check(not animator.is_attacking(), "interrupted")
	await wait(1.5)
	animator.fall()
	await wait(1.0)
	var undisturbed := await reach_of("head", 0.15)
	animator.hit()
	check_between(await reach_of("head", 0.15), undisturbed + 0.04, 1.0, "head in the air")


func test_an_attack_that_follows_a_fading_one_does_not_pop() -> void:
	spawn()
	animator.attack(&"slash", false)
	await wait(0.3)
	var usual := await largest_step_of("right_hand", 0.8)
	await wait(1.0)
	animator.attack(&"slash", false)
	await wait(0.3)
	animator.hit()
	await frames(1)
	animator.attack(&"punch", false)
	check_between(await largest_step_of("right_hand", 0.2), 0, usual, "step of the hand")


func test_a_flinch_goes_away_from_the_attacker_on_a_turned_body() -> void:
	spawn()
	body.rotation.y = 1.0
	await frames(2)
	for towards_attacker: Vector3 in [-body.basis.z, body.basis.x, -body.basis.x]:
		var before := at("head")
		animator.hit_from(towards_attacker)
		await frames(5)
		check_between((at("head") - before).dot(towards_attacker), -0.4, -0.06, "head pushed")
		await wait(1.0)
		check_between(at("head").distance_to(before), 0, 0.03, "head back")


func test_death_is_final_until_revive() -> void:
	spawn()
	animator.die()
	await wait(3.0)
	for method: StringName in [&"jump", &"fall", &"land", &"back_to_moving", &"hit", &"die"]:
		animator.call(method)
	animator.attack(&"slash", false)
	animator.set_speed(2)
	check_between(await reach_of("head", 1.0), 0, 0.001, "movement")
	check_between(at("head").y, 0, 0.5, "head")
	check_equal(animator.current_state(), &"death", "state")
	animator.revive()
	await wait(0.5)
	check_between(at("head").y, 1.3, 1.8, "head after revive")


func test_any_clip_plays_as_an_attack_on_the_spot() -> void:
	spawn(VARIANTS + "root_motion.glb")
	await frames(1)
	animator.attack(&"crouch_idle", false)
	check_between(await reach_of("head", 0.5), 0.3, 1.0, "a clip with no attack in its name")
	animator.hit()
	animator.attack(&"roll", false)
	var furthest := 0.0
	while animator.is_attacking():
		await frames(1)
		furthest = maxf(furthest, at("hips").slide(Vector3.UP).length())
	check_between(furthest, 0, 0.5, "hips during a roll with root motion")


func test_a_time_scale_of_zero_holds_the_pose() -> void:
	spawn()
	animator.set_speed(WALK_SPEED)
	animator.attack(&"slash", true)
	await wait(0.3)
	Engine.time_scale = 0
	await frames(2)
	check_between(await reach_of("right_hand", 0.2), 0, 0.0001, "while stopped")
	Engine.time_scale = 1
	check_between(await reach_of("right_hand", 0.2), 0.1, 2.0, "afterwards")


func test_method_keys_fire_once_in_actions_slices_and_gaits() -> void:
	build()
	var listener := Listener.new()
	listener.name = "Listener"
	model.add_child(listener)
	var library := own_clips()
	var slash := library.get_animation(&"slash")
	_add_calls(slash, {0.0: "start", 0.3: "cut", slash.length: "end"})
	_add_calls(library.get_animation(&"jump"), {0.2: "wind-up", 0.85: "rise", 1.5: "impact"})
	_add_calls(library.get_animation(&"walk"), {0.4: "stride"})
	add_child(body)
	for moving: bool in [false, true]:
		animator.attack(&"slash", moving)
		await wait(2.0)
	animator.jump()
	await wait(1.0)
	animator.land()
	await wait(1.5)
	var wanted: Array[String] = ["start", "cut", "end", "start", "cut", "end", "rise", "impact"]
	check_equal(listener.heard, wanted, "calls")
	animator.set_speed(WALK_SPEED)
	await wait(0.5)
	listener.heard.clear()
	await wait(4 * library.get_animation(&"walk").length)
	check_equal(listener.heard.size(), 4, "calls in four loops of the walk")


func test_value_blend_shape_and_audio_tracks_survive_slicing() -> void:
	build()
	var lamp := OmniLight3D.new()
	var face := MeshInstance3D.new()
	var mesh := ArrayMesh.new()
	mesh.add_blend_shape(&"Grin")
	face.mesh = mesh
	var voice := AudioStreamPlayer.new()
	for node: Node in [lamp, face, voice]:
		model.add_child(node, true)
	var jump := own_clips().get_animation(&"jump")
	var energy := _add_track(jump, Animation.TYPE_VALUE, ^"OmniLight3D:light_energy")
	var grin := _add_track(jump, Animation.TYPE_BLEND_SHAPE, ^"MeshInstance3D:Grin")
	for time: float in [0.0, 2.0]:
		jump.track_insert_key(energy, time, 10 * time)
		jump.blend_shape_track_insert_key(grin, time, time / 2)
	var cry := AudioStreamWAV.new()
	jump.audio_track_insert_key(
		_add_track(jump, Animation.TYPE_AUDIO, ^"AudioStreamPlayer"), 0.8, cry
	)
	add_child(body)
	await frames(2)
	check_near(lamp.light_energy, 1, 0.001, "a property that the idle does not animate")
	var rise := animator.get_animation(&"jump")
	var audio := rise.find_track(^"AudioStreamPlayer", Animation.TYPE_AUDIO)
	check_equal(rise.audio_track_get_key_stream(audio, 0), cry, "the sound")
	check_near(rise.track_get_key_time(audio, 0), 0.1, 2 * FRAME, "its time after the push-off")
	rise.remove_track(audio)
	animator.jump()
	await wait(0.2)
	check_near(lamp.light_energy, 9, 0.5, "energy")
	check_near(face.get_blend_shape_value(0), 0.45, 0.03, "grin")


func _add_track(clip: Animation, type: Animation.TrackType, path: NodePath) -> int:
	var track := clip.add_track(type)
	clip.track_set_path(track, path)
	return track


func _add_calls(clip: Animation, notes: Dictionary[float, String]) -> void:
	var track := _add_track(clip, Animation.TYPE_METHOD, ^"Listener")
	for time in notes:
		clip.track_insert_key(track, time, {"method": &"note", "args": [notes[time]]})
