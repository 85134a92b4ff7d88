extends "animator_scenario.gd"
## Poses that must not change by accident. After a deliberate change, record them again by adding
## `-- --only=golden_poses --record-poses` to the test scene's command.

const FILE := "res://scenarios/animator/golden_poses.json"
const MAX_DEGREES := 1.0
## As a share of the hips' height.
const MAX_SHIFT := 0.005
const RIGS: Array[String] = [SAMPLE, VARIANTS + "split_jump.glb", VARIANTS + "minimal.glb"]
## Calls on the animator, and numbers of frames to wait. Each ends after its fades.
const MOMENTS := {
	"idle": [50],
	"creep": [[&"set_speed", 0.4], 70],
	"walk": [[&"set_speed", 1.3], 83],
	"walk to run": [[&"set_speed", 1.9], 95],
	"sprint": [[&"set_speed", 5.0], 77],
	"diagonal": [[&"set_ground_velocity", Vector3(1.2, 0, 0.7)], 110],
	"backwards": [[&"set_ground_velocity", Vector3(-0.6, 0, -1.5)], 101],
	"turn": [[&"set_speed", 2.6], [&"set_turn_rate", 3.0], 90],
	"crouch": [[&"set_stance", &"crouched"], 60],
	"crouch walk": [[&"set_stance", &"crouched"], [&"set_speed", 0.9], 88],
	"jump": [10, [&"jump"], 14],
	"fall": [10, [&"fall"], 45],
	"land": [10, [&"fall"], 30, [&"land"], 16],
	"dying": [10, [&"die"], 30],
	"dead": [10, [&"die"], 200],
	"whole-body action": [10, [&"attack", &"run", false], 18],
	"upper-body action": [[&"set_speed", 1.3], 40, [&"attack", &"run", true], 20],
	"hit": [10, [&"hit"], 7],
}


func test_steady_poses_are_as_recorded() -> void:
	var poses := {}
	for rig in RIGS:
		for moment: String in MOMENTS:
			poses["%s: %s" % [rig.get_file(), moment]] = await _pose_after(rig, MOMENTS[moment])
	if "--record-poses" in OS.get_cmdline_user_args():
		var text := JSON.stringify(poses, "", false).replace('],"', '],\n"')
		FileAccess.open(FILE, FileAccess.WRITE).store_line(text)
	var recorded: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(FILE))
	for title: String in poses:
		var hips := _vector(recorded[title][0])
		var shift := _vector(poses[title][0]).distance_to(hips) / hips.length()
		check_between(shift, 0, MAX_SHIFT, title + ", hips")
		var worst := 0.0
		for bone in range(1, poses[title].size()):
			worst = maxf(worst, _turn(poses[title][bone]).angle_to(_turn(recorded[title][bone])))
		check_between(rad_to_deg(worst), 0, MAX_DEGREES, title + ", degrees")


## The hips' position, and then each bone's rotation in the skeleton's space.
func _pose_after(rig: String, steps: Array) -> Array:
	build(rig)
	# The sample's own poses are held apart from the built-in ones, which minimal.glb shows.
	animator.use_built_in_clips = rig.ends_with("minimal.glb")
	add_child(body)
	for step: Variant in steps:
		if step is int:
			await frames(step)
		else:
			animator.callv(step[0], step.slice(1))
	var hips := at("hips")
	var pose := [[hips.x, hips.y, hips.z].map(_rounded)]
	for bone in skeleton.get_bone_count():
		var turn := skeleton.get_bone_global_pose(bone).basis.get_rotation_quaternion()
		pose.append([turn.x, turn.y, turn.z, turn.w].map(_rounded))
	body.free()
	return pose


func _rounded(value: float) -> int:
	return roundi(value * 10_000)


func _vector(values: Array) -> Vector3:
	return Vector3(values[0], values[1], values[2])


func _turn(values: Array) -> Quaternion:
	return Quaternion(values[0], values[1], values[2], values[3]).normalized()
