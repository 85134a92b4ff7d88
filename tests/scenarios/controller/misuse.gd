extends CharacterScenario
## Calls every method of every node with random arguments, in a random order. Warnings are the right
## answer to many of them; an error or a panic never is.

## They write files.
const LEFT_OUT: Array[String] = ["save_profile", "save_preset", "save_recording", "save"]
const WORDS: Array[String] = [
	"", "slash", "dodge", "walk", "air", "jump", "crouched", "Hips", "?/:%"
]
const NUMBERS: Array[float] = [0.0, 1.0, -1.0, 0.3, 2.0, 1e-30, 9000.0, 1e30, NAN, INF]

var _random := RandomNumberGenerator.new()


func test_nothing_panics():
	add_ground()
	for round_seed in _rounds():
		_random.seed = round_seed
		make_player()
		var nodes = [player, player, animator, rig] + _add_other_nodes()
		add_child(player)
		for frame in 40:
			for call_number in 6:
				_misuse(_pick(nodes), nodes)
			if _random.randf() < 0.1:
				_rearrange()
			await frames(1)
		check(player.position.is_finite() and player.facing.is_normalized(), "seed %d" % round_seed)
		player.free()
		warnings.clear()


func _rounds():
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--rounds="):
			return argument.get_slice("=", 1).to_int()
	return 25


func _add_other_nodes():
	var nodes = []
	var manifest = ConfigFile.new()
	manifest.load("res://addons/rust_character/rust_character.gdextension")
	for type in manifest.get_section_keys("icons"):
		var is_extra = not type.trim_prefix("RustCharacter") in ["Controller", "Animator", "Camera"]
		if is_extra and ClassDB.is_parent_class(type, &"Node") and _random.randf() < 0.4:
			nodes.append(ClassDB.instantiate(type))
			player.add_child(nodes[-1])
	return nodes


func _misuse(node, nodes):
	if not is_instance_valid(node):
		return
	var methods = ClassDB.class_get_method_list(node.get_class(), true)
	var method = _pick(methods) if methods else null
	if method == null or method.name.begins_with("_") or method.name in LEFT_OUT:
		return
	var arguments = method.args.map(func(argument): return _any(argument, nodes))
	# The engine itself refuses a wrong type.
	if not arguments.any(func(argument): return argument is Callable):
		var title = "%s.%s%s" % [node.get_class(), method.name, arguments]
		node.callv(method.name, arguments)
		check(errors.is_empty(), "%s, or the frame before: %s" % [title, errors])
		errors.clear()


func _rearrange():
	var part = _pick(player.get_children()) if player.get_child_count() else null
	if part and _random.randf() < 0.4:
		part.free()
	else:
		remove_child(player)
		_misuse(player, [])
		add_child(player)


func _any(argument, nodes):
	if argument.type == TYPE_OBJECT:
		var fits = func(node): return is_instance_valid(node) and node.is_class(argument.class_name)
		return _pick((nodes + [model]).filter(fits) + [null])
	var values = {
		TYPE_BOOL: _random.randf() < 0.5,
		TYPE_INT: _random.randi_range(0, 1),
		TYPE_FLOAT: _pick(NUMBERS),
		TYPE_STRING: _pick(WORDS),
		TYPE_STRING_NAME: StringName(_pick(WORDS)),
		TYPE_NODE_PATH: NodePath(_pick(["", "..", "../Model", "../Camera", "nothing"])),
		TYPE_VECTOR2: Vector2(_pick(NUMBERS), _pick(NUMBERS)),
		TYPE_VECTOR3: Vector3(_pick(NUMBERS), _pick(NUMBERS), _pick(NUMBERS)),
		TYPE_DICTIONARY: {_pick(WORDS): _pick(WORDS + NUMBERS)},
		TYPE_PACKED_BYTE_ARRAY: var_to_bytes(_pick(NUMBERS)),
	}
	return values.get(argument.type, _any)


func _pick(choices):
	return choices[_random.randi() % choices.size()]
