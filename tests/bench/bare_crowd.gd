extends Node
## The floor of a scenario: the engine alone, asked for the least that any controller needs.
## Walkers test one sweep and move in a straight line, and a pose is a turn of the first bone.

const STEP := 0.03
## With level of detail, in how many ticks one sweep is made, and in how many frames one pose.
const TICKS_PER_SWEEP := 6
const FRAMES_PER_POSE := 5

var _walkers: Array[CharacterBody3D] = []
var _steps := PackedVector3Array()
var _skeletons: Array[Skeleton3D] = []
var _sweep := PhysicsTestMotionParameters3D.new()
var _has_lod: bool


func _init(has_lod: bool) -> void:
	_has_lod = has_lod


## The body must be in the tree.
func add(body: CharacterBody3D, walks: bool) -> void:
	var skeleton: Skeleton3D = body.find_children("*", "Skeleton3D", true, false)[0]
	# The addon stops these too.
	skeleton.set_process_internal(false)
	for connection in skeleton.get_signal_connection_list(&"pose_updated"):
		var listener: Callable = connection["callable"]
		skeleton.pose_updated.disconnect(listener)
	_skeletons.append(skeleton)
	if walks:
		_steps.append(Vector3.FORWARD.rotated(Vector3.UP, _walkers.size()) * STEP)
		_walkers.append(body)


func _physics_process(_delta: float) -> void:
	var tick := Engine.get_physics_frames()
	for index in _walkers.size():
		var body := _walkers[index]
		if not _has_lod or (index + tick) % TICKS_PER_SWEEP == 0:
			_sweep.from = body.transform
			_sweep.motion = _steps[index]
			PhysicsServer3D.body_test_motion(body.get_rid(), _sweep)
		body.position += _steps[index]


func _process(_delta: float) -> void:
	var frame := Engine.get_process_frames()
	var stride := FRAMES_PER_POSE if _has_lod else 1
	var turn := Quaternion(Vector3.UP, frame)
	for index in range(frame % stride, _skeletons.size(), stride):
		_skeletons[index].set_bone_pose_rotation(0, turn)
