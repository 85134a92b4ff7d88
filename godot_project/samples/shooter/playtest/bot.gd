extends "res://samples/playground/tour/pilot.gd"
## Plays the shooter through input actions alone: two sticks, the trigger and the hotbar.

const FIGHT_METRES := 10.0
const CORNER_METRES := 0.3
const LOW_HEALTH := 50.0
const TAP_SECONDS := 0.05
const CAST_SECONDS := 1.6

var enemies: Array[Node]


## Fights whatever it meets on the way. Stops when `is_done`, or after `seconds`.
func travel(goal: Vector3, is_done: Callable, seconds := 60.0) -> void:
	var health := RustCharacterHealth.of(player)
	for tick in _ticks_in(seconds):
		if is_done.call() or health.is_dead():
			break
		var foe := _nearest_foe()
		_aim(foe.global_position - player.global_position if foe else Vector3.ZERO)
		steer(Vector3.ZERO if foe else _way_to(goal))
		if foe:
			Input.action_press(&"attack")
		else:
			Input.action_release(&"attack")
			if health.health < LOW_HEALTH and _has_stim():
				await use(&"item_3")
		await get_tree().physics_frame
	Input.action_release(&"attack")
	steer(Vector3.ZERO)


## Casts with the item in a slot, and takes up the rifle again.
func use(slot: StringName) -> void:
	await hold(slot, TAP_SECONDS)
	await hold(&"attack", TAP_SECONDS)
	await wait(CAST_SECONDS)
	await hold(&"item_1", TAP_SECONDS)


func _has_stim() -> bool:
	return (player.get_node("Equipment/Stim") as RustCharacterItem).ammo > 0


func _aim(direction: Vector3) -> void:
	var right := get_viewport().get_camera_3d().global_basis.x
	var heading := direction.slide(Vector3.UP).normalized()
	_tilt(&"look_left", &"look_right", heading.dot(right))
	_tilt(&"look_up", &"look_down", heading.dot(right.cross(Vector3.UP)))


func _way_to(goal: Vector3) -> Vector3:
	var map := player.get_world_3d().navigation_map
	for corner in NavigationServer3D.map_get_path(map, player.global_position, goal, true):
		var way := (corner - player.global_position).slide(Vector3.UP)
		if way.length() > CORNER_METRES:
			return way
	return goal - player.global_position


func _nearest_foe() -> Node3D:
	var nearest: Node3D
	var reach := FIGHT_METRES
	var from := (player.get_node("Equipment") as RustCharacterEquipment).get_aim_origin()
	for foe: Node3D in enemies:
		var to := Vector3(foe.global_position.x, from.y, foe.global_position.z)
		var ray := PhysicsRayQueryParameters3D.create(from, to)
		var hit := player.get_world_3d().direct_space_state.intersect_ray(ray)
		if hit.get("collider") == foe and from.distance_to(to) < reach:
			nearest = foe
			reach = from.distance_to(to)
	return nearest
