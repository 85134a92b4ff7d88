## The quick save: the `save_state` of every node in the game that has one.

static var path := "user://shooter.save"


static func write(game: Node) -> Error:
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	return OK if file.store_var(_states_of(game)) else ERR_FILE_CANT_WRITE


## Changes nothing unless the whole save loads.
static func read(game: Node) -> Error:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return FileAccess.get_open_error()
	var saved: Variant = file.get_var()
	var before := _states_of(game)
	if saved is not Dictionary:
		return ERR_FILE_CORRUPT
	var states: Dictionary = saved
	if states.keys() == before.keys() and _apply(game, states):
		return OK
	_apply(game, before)
	return ERR_INVALID_DATA


## Parents come first, so a character is in its place before its brain is loaded.
static func _states_of(game: Node) -> Dictionary:
	var states := {}
	for node in game.find_children("*"):
		if node.has_method(&"save_state"):
			states[game.get_path_to(node)] = node.call(&"save_state")
	return states


static func _apply(game: Node, states: Dictionary) -> bool:
	for node_path: NodePath in states:
		if game.get_node(node_path).call(&"load_state", states[node_path]) != OK:
			return false
	return true
