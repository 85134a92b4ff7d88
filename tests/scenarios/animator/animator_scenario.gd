extends Scenario
## The base of the animator's tests: a model and an animator under a plain node, as under a user's
## own controller.

const SAMPLE := "res://addons/rust_character/character/character.glb"
const VARIANTS := "res://variants/"
const WALK_SPEED := 1.318
const RUN_SPEED := 2.573
## A foot counts as down in this share of the frames: those in which it is lowest.
const DOWN := 0.15

var body: Node3D
var controller: RustCharacterController
var model: Node3D
var animator: RustCharacterAnimator
var skeleton: Skeleton3D:
	get:
		return model.find_children("*", "Skeleton3D", true, false)[0]
var player: AnimationPlayer:
	get:
		return model.get_node("AnimationPlayer")


## Builds the character, but does not add it to the tree.
func build(path := SAMPLE) -> void:
	body = Node3D.new()
	model = instance_of(path)
	animator = RustCharacterAnimator.new()
	body.add_child(model, true)
	body.add_child(animator, true)


func build_controlled(file: String) -> void:
	controller = RustCharacterController.new()
	controller.player_controlled = false
	var capsule := CapsuleShape3D.new()
	capsule.radius = 0.3
	capsule.height = 1.8
	var collider := CollisionShape3D.new()
	collider.shape = capsule
	collider.position.y = 0.9
	body = controller
	model = instance_of(file)
	animator = RustCharacterAnimator.new()
	for part: Node in [collider, model, animator]:
		body.add_child(part)


func spawn(path := SAMPLE) -> void:
	build(path)
	add_child(body)


func instance_of(path: String) -> Node3D:
	var scene: PackedScene = load(path)
	return scene.instantiate()


## Gives the model copies of its clips, which a test may then change.
func own_clips() -> AnimationLibrary:
	var library := AnimationLibrary.new()
	for clip_name in player.get_animation_list():
		library.add_animation(clip_name, player.get_animation(clip_name).duplicate())
	player.remove_animation_library(&"")
	player.add_animation_library(&"", library)
	return library


func report(section: String) -> Variant:
	return animator.get_setup_report()[section]


## The bone that has a role, in world space.
func joint(role: String) -> Transform3D:
	var bone := skeleton.find_bone(report("bones")[role])
	return skeleton.global_transform * skeleton.get_bone_global_pose(bone)


func at(role: String) -> Vector3:
	return joint(role).origin


## How far a bone gets from where it is now.
func reach_of(role: String, seconds: float) -> float:
	var start := at(role)
	var furthest := 0.0
	for frame in roundi(seconds / FRAME):
		await frame_drawn
		furthest = maxf(furthest, at(role).distance_to(start))
	return furthest


## The furthest that a bone moves in one frame.
func largest_step_of(role: String, seconds: float) -> float:
	var largest := 0.0
	for frame in roundi(seconds / FRAME):
		largest = maxf(largest, await reach_of(role, FRAME))
	return largest


## The left foot's speed over the ground while it is down, as a share of the body's.
## `velocity` is in the character's own frame.
func slide_at(velocity: Vector3) -> float:
	animator.set_ground_velocity(velocity)
	var forward: Vector3 = report("forward")
	var travel := velocity.rotated(Vector3.UP, atan2(forward.x, forward.z)) * FRAME
	var bones := skeleton
	var ankle := bones.find_bone(report("bones")["left_foot"])
	var paths: Dictionary[int, Array] = {ankle: []}
	for toe in bones.get_bone_children(ankle):
		paths[toe] = []
	await wait(0.8)
	for frame in 180:
		await frame_drawn
		for bone in paths:
			var position_now := bones.to_global(bones.get_bone_global_pose(bone).origin)
			paths[bone].append(position_now + travel * frame)
	return paths.values().map(_slip_while_down).min() / travel.length()


func _slip_while_down(path: Array) -> float:
	var steps: Array[Vector2] = []
	for frame in range(1, path.size()):
		var from: Vector3 = path[frame - 1]
		var to: Vector3 = path[frame]
		steps.append(Vector2(from.y + to.y, (to - from).slide(Vector3.UP).length()))
	steps.sort()
	var slips := steps.slice(0, int(steps.size() * DOWN)).map(
		func(step: Vector2) -> float: return step.y
	)
	slips.sort()
	return slips[slips.size() >> 1]
