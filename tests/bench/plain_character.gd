extends CharacterBody3D
## The benchmark's baseline: a character as a careful user would write it without the addon.

const PlainAnimator := preload("plain_animator.gd")

const ACCELERATION := 10.0
const AIR_CONTROL := 0.3
const TURN_SPEED := 10.0
const JUMP_SPEED := 3.5
const STEP_HEIGHT := 0.3
## Far enough ahead that the capsule comes down on a step's top and not on its edge.
const STEP_REACH := 0.2
const CAMERA_HEIGHT := 1.5
const CAMERA_DISTANCE := 4.0

var move_direction := Vector3.ZERO
var aim_direction := Vector3.ZERO
var sprint_held := false
var jump_held := false:
	set(held):
		if held and not jump_held and is_on_floor():
			velocity.y = JUMP_SPEED
		jump_held = held

var _animator: PlainAnimator
var _step_probe := KinematicCollision3D.new()

@onready var _model: Node3D = $Model


func _ready() -> void:
	floor_snap_length = STEP_HEIGHT
	_animator = PlainAnimator.new(_model)
	add_child(_animator)


func _physics_process(delta: float) -> void:
	var grounded := is_on_floor()
	var speed := PlainAnimator.RUN_SPEED if sprint_held else PlainAnimator.WALK_SPEED
	var rate := ACCELERATION if grounded else ACCELERATION * AIR_CONTROL
	var along_ground := velocity.slide(Vector3.UP).move_toward(move_direction * speed, rate * delta)
	velocity = Vector3(along_ground.x, velocity.y, along_ground.z)
	if not grounded:
		velocity += get_gravity() * delta
	move_and_slide()
	if grounded and is_on_wall() and _step_up(move_direction.normalized()):
		velocity = along_ground

	var ahead := aim_direction if aim_direction else move_direction
	if ahead:
		var facing := atan2(ahead.x, ahead.z)
		_model.rotation.y = rotate_toward(_model.rotation.y, facing, TURN_SPEED * delta)
	_animator.follow(Vector2(velocity.x, velocity.z).length(), is_on_floor())


func add_camera() -> void:
	var arm := SpringArm3D.new()
	arm.position.y = CAMERA_HEIGHT
	arm.spring_length = CAMERA_DISTANCE
	arm.add_child(Camera3D.new())
	add_child(arm)


func get_state_name() -> StringName:
	return &"move" if is_on_floor() else &"air"


func attack(_clip: StringName) -> void:
	_animator.slash()


## Probes only after a wall has been hit, so open ground costs one `move_and_slide`.
func _step_up(heading: Vector3) -> bool:
	var lift := Vector3.UP * STEP_HEIGHT
	var ahead := heading * STEP_REACH
	if test_move(global_transform, lift) or test_move(global_transform.translated(lift), ahead):
		return false
	var above_step := global_transform.translated(lift + ahead)
	if not test_move(above_step, -lift, _step_probe) or _step_probe.get_angle() > floor_max_angle:
		return false
	global_position = above_step.origin + _step_probe.get_travel()
	return true
