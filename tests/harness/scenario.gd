class_name Scenario
extends Node3D
## The base of every test script. A test builds its level under this node, waits and checks.
## It fails on a failed check, on no check at all, and on any unexpected error or warning.

const FRAME := 1.0 / 60.0

var frame_drawn: Signal
var warnings: Array[String]
var errors: Array[String]
var failures: Array[String] = []
var checks := 0


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures.append(what)


func check_equal(actual: Variant, wanted: Variant, what: String) -> void:
	check(actual == wanted, "%s: %s, wanted %s" % [what, actual, wanted])


func check_between(actual: float, low: float, high: float, what: String) -> void:
	check(
		actual >= low and actual <= high,
		"%s: %.4f, wanted %.4f to %.4f" % [what, actual, low, high]
	)


func check_near(actual: float, wanted: float, tolerance: float, what: String) -> void:
	check_between(actual, wanted - tolerance, wanted + tolerance, what)


## Expects exactly one warning so far, which contains all of `words`.
func check_one_warning(words: Array[String]) -> void:
	var text := "\n".join(warnings)
	var matches := words.all(func(word: String) -> bool: return word in text)
	check(warnings.size() == 1 and matches, "warnings %s, wanted one with %s" % [warnings, words])
	warnings.clear()


## Collects the arguments of each emission.
func record(source: Signal) -> Array:
	var emissions := []
	source.connect(func(...arguments: Array) -> void: emissions.append(arguments))
	return emissions


func frames(count: int) -> void:
	for frame in count:
		await frame_drawn


## Waits until the physics world can be asked, which on a separate thread is only in a tick.
func physics_access() -> void:
	if is_physics_threaded():
		await get_tree().physics_frame


## With physics on a separate thread, a camera learns of a change in the tick after it.
func tick_if_threaded() -> void:
	if is_physics_threaded():
		await frame_drawn


func is_physics_threaded() -> bool:
	return ProjectSettings.get_setting_with_override("physics/3d/run_on_separate_thread")


## Waits for screen time, whatever the time scale.
func wait(seconds: float) -> void:
	await frames(maxi(1, roundi(seconds / FRAME)))


## Whether `condition` came true in time.
func wait_until(condition: Callable, timeout: float) -> bool:
	for frame in roundi(timeout / FRAME):
		await frame_drawn
		if condition.call():
			return true
	return false


## A static body with one shape.
func add_solid(shape: Shape3D, placement := Transform3D.IDENTITY) -> StaticBody3D:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	var body := StaticBody3D.new()
	body.transform = placement
	body.add_child(collider)
	add_child(body)
	return body


## A box between two opposite corners.
func add_box(from: Vector3, to: Vector3) -> StaticBody3D:
	var shape := BoxShape3D.new()
	shape.size = (to - from).abs()
	return add_solid(shape, Transform3D(Basis.IDENTITY, (from + to) / 2.0))


## A floor at y = 0.
func add_ground() -> StaticBody3D:
	return add_box(Vector3(-40, -1, -40), Vector3(40, 0, 40))
