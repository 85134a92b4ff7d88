extends Node3D
## The rules of the ruins: take the torch, light the beacon, beat the guards and sit on the throne.

const HIT_STOP_SECONDS := 0.07
const REVIVAL_SECONDS := 3.0
const GATE_SECONDS := 1.5

@onready var _player: RustCharacterController = $Player
@onready var _animator: RustCharacterAnimator = $Player/Animator
@onready var _torch: Node3D = $Torch/Stick
@onready var _surface: Node3D = $Ruins/Pool/Surface
@onready var _underwater: Control = $Hud/Underwater
@onready var _goal: Label = $Hud/Goal
@onready var _prompt: Label = $Hud/Prompt


func _process(_delta: float) -> void:
	var target := _player.get_interaction_target()
	_prompt.text = "E: %s" % target.get(&"prompt") if target else ""
	var eye := get_viewport().get_camera_3d().global_position
	_underwater.visible = _player.is_in_water() and eye.y < _surface.global_position.y


func _take_torch() -> void:
	$Torch.queue_free()
	_torch.reparent(_animator.get_hand_socket(&"left"), false)
	_torch.transform = Transform3D.IDENTITY
	_animator.play_layer(&"torch", &"torch_hold", &"left_arm", RustCharacterAnimator.LAYER_STEADY)
	($Beacon/Use as Area3D).collision_layer = 1
	_goal.text = "Light the beacon"


func _light_beacon() -> void:
	$Beacon/Use.queue_free()
	_animator.reach_for(&"left", $Beacon/Flames)
	await get_tree().create_timer(0.5).timeout
	for part: Node3D in [$Beacon/Coals, $Beacon/Flames, $Beacon/Light]:
		part.show()
	_animator.stop_reaching(&"left")
	_animator.stop_layer(&"torch")
	_torch.queue_free()
	create_tween().tween_property($Gate, ^"position:y", -4.1, GATE_SECONDS).as_relative()
	_goal.text = "Beat the guards"


func _on_player_state_changed(_from: StringName, to: StringName) -> void:
	var sword: Node3D = _player.find_child("Sword", true, false)
	if sword:
		sword.visible = to not in [&"mantle", &"hang", &"climb", &"swim", &"sit"]


func _on_struck(target: Node3D) -> void:
	for fighter: RustCharacterController in [_player, target]:
		fighter.freeze(HIT_STOP_SECONDS)


func _on_guard_fell() -> void:
	if get_tree().get_nodes_in_group(&"enemies").is_empty():
		($Throne as Area3D).collision_layer = 1
		_goal.text = "Take the throne"


func _sit() -> void:
	var throne: Node3D = $Throne
	if _player.get_action_name():
		return
	_player.aim_direction = throne.global_basis.z
	var seat := throne.to_global(Vector3.BACK * 0.4)
	await create_tween().tween_property(_player, ^"global_position", seat, 0.5).finished
	_player.aim_direction = Vector3.ZERO
	_player.play_action(&"sit")
	_goal.text = "The ruins are yours"


func _on_player_died() -> void:
	await get_tree().create_timer(REVIVAL_SECONDS).timeout
	_player.revive()
