extends AnimationTree
## The baseline's animation. Like a tree made in the editor, its graph is one shared resource.

## The speeds of the sample character's clips, in m/s.
const WALK_SPEED := 1.318
const RUN_SPEED := 2.573
const FADE_SECONDS := 0.15
const UPPER_BODY_BONE := "Spine1"

static var _shared_graph: AnimationNodeBlendTree

var _playback: AnimationNodeStateMachinePlayback
var _grounded := true


func _init(model: Node3D) -> void:
	if _shared_graph == null:
		_shared_graph = _build_graph(model)
	tree_root = _shared_graph
	anim_player = "../%s/AnimationPlayer" % model.name


func _ready() -> void:
	_playback = get(&"parameters/states/playback")
	_playback.start(&"move")


func follow(speed: float, grounded: bool) -> void:
	set(&"parameters/states/move/blend_position", speed)
	if grounded != _grounded:
		_grounded = grounded
		_playback.travel(&"move" if grounded else &"air")


func slash() -> void:
	if not get(&"parameters/attack/active"):
		set(&"parameters/attack/request", AnimationNodeOneShot.ONE_SHOT_REQUEST_FIRE)


static func _build_graph(model: Node3D) -> AnimationNodeBlendTree:
	var player: AnimationPlayer = model.get_node("AnimationPlayer")
	var move := AnimationNodeBlendSpace1D.new()
	move.min_space = 0.0
	move.max_space = RUN_SPEED
	var gaits: Dictionary[StringName, float] = {
		&"idle": 0.0, &"walk": WALK_SPEED, &"run": RUN_SPEED
	}
	for gait in gaits:
		player.get_animation(gait).loop_mode = Animation.LOOP_LINEAR
		move.add_blend_point(_clip(gait), gaits[gait])

	var states := AnimationNodeStateMachine.new()
	states.add_node(&"move", move)
	states.add_node(&"air", _clip(&"jump"))
	states.add_node(&"death", _clip(&"death"))
	states.add_transition(&"move", &"air", _fade())
	states.add_transition(&"air", &"move", _fade())
	states.add_transition(&"move", &"death", _fade())

	var graph := AnimationNodeBlendTree.new()
	graph.add_node(&"states", states)
	var attack := _add_one_shot(graph, &"attack", &"slash", &"states")
	_filter_to_upper_body(attack, model)
	_add_one_shot(graph, &"flinch", &"hit", &"attack")
	graph.connect_node(&"output", 0, &"flinch")
	return graph


static func _add_one_shot(
	graph: AnimationNodeBlendTree, node: StringName, clip: StringName, over: StringName
) -> AnimationNodeOneShot:
	var one_shot := AnimationNodeOneShot.new()
	one_shot.fadein_time = FADE_SECONDS
	one_shot.fadeout_time = FADE_SECONDS
	graph.add_node(node, one_shot)
	graph.add_node(clip, _clip(clip))
	graph.connect_node(node, 0, over)
	graph.connect_node(node, 1, clip)
	return one_shot


static func _filter_to_upper_body(node: AnimationNode, model: Node3D) -> void:
	var skeleton: Skeleton3D = model.get_node("Rig/Skeleton3D")
	var bones := PackedInt32Array([skeleton.find_bone(UPPER_BODY_BONE)])
	node.filter_enabled = true
	while bones:
		node.set_filter_path("Rig/Skeleton3D:" + skeleton.get_bone_name(bones[0]), true)
		bones = bones.slice(1) + skeleton.get_bone_children(bones[0])


static func _clip(clip: StringName) -> AnimationNodeAnimation:
	var node := AnimationNodeAnimation.new()
	node.animation = clip
	return node


static func _fade() -> AnimationNodeStateMachineTransition:
	var transition := AnimationNodeStateMachineTransition.new()
	transition.xfade_time = FADE_SECONDS
	return transition
