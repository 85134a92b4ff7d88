class_name CharacterScenario
extends LevelScenario
## A test with characters in it: the ready player, worked by input actions, or bare scripted bodies.

const THIRD_PERSON := "res://addons/rust_character/scenes/third_person.tscn"
## The player starts facing +Z with the camera behind it, so this is where `move_forward` leads.
const AHEAD := Vector3.BACK
const WALK_SPEED := 1.318
const RUN_SPEED := 2.573

var player: RustCharacterController
var animator: RustCharacterAnimator
var rig: RustCharacterCamera
var model: Node3D


func make_player(scene := THIRD_PERSON) -> RustCharacterController:
	player = load(scene).instantiate()
	animator = player.get_node("Animator")
	rig = player.get_node("Camera")
	model = player.get_node("Model")
	return player


func spawn_player(at := Vector3.ZERO, scene := THIRD_PERSON) -> void:
	make_player(scene).position = at
	add_child(player)
	await wait(0.2)


static func capsule(radius := 0.3, height := 1.8) -> CapsuleShape3D:
	var shape := CapsuleShape3D.new()
	shape.radius = radius
	shape.height = height
	return shape


## A scripted controller with a collider and nothing else. Such bodies pass through each other.
func add_body(at := Vector3.ZERO, shape: Shape3D = capsule()) -> RustCharacterController:
	var body := RustCharacterController.new()
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position.y = (shape.size.y if shape is BoxShape3D else shape.height) / 2.0
	body.add_child(collider)
	body.player_controlled = false
	body.collision_layer = 2
	body.position = at
	add_child(body)
	return body


## Watches a body on every drawn frame from now on.
func watch(body: CharacterBody3D) -> Trace:
	var trace := Trace.new(body)
	frame_drawn.connect(trace.sample)
	return trace


func tap(action: StringName, seconds := 0.05) -> void:
	Input.action_press(action)
	await wait(seconds)
	Input.action_release(action)


## The mean velocity over the next `seconds`.
func measure_velocity(body: Node3D, seconds := 0.5) -> Vector3:
	var start := body.global_position
	await wait(seconds)
	return (body.global_position - start) / seconds


## The height gained in the next second.
func measure_rise(body: CharacterBody3D, seconds := 1.0) -> float:
	var trace := watch(body)
	await wait(seconds)
	return trace.highest - trace.start.y


## A bone of the player's model, in the model's space.
func bone(bone_name: String) -> Vector3:
	var skeleton: Skeleton3D = model.find_child("Skeleton3D")
	var pose := skeleton.get_bone_global_pose(skeleton.find_bone(bone_name))
	return model.to_local(skeleton.to_global(pose.origin))


## The box that each bone moves in during the next `seconds`.
func measure_bones(names: Array[String], seconds: float) -> Array[AABB]:
	var boxes: Array[AABB] = []
	for bone_name in names:
		boxes.append(AABB(bone(bone_name), Vector3.ZERO))
	for frame in roundi(seconds / FRAME):
		await frame_drawn
		for index in names.size():
			boxes[index] = boxes[index].expand(bone(names[index]))
	return boxes
