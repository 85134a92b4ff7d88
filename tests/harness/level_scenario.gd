class_name LevelScenario
extends InputScenario
## A test that builds slopes and things that move.


## A convex outline of (z, y) points, extruded along X.
func add_prism(outline: Array[Vector2], origin := Vector3.ZERO, width := 12.0) -> StaticBody3D:
	var points := PackedVector3Array()
	for corner in outline:
		points.append(Vector3(-width / 2.0, corner.y, corner.x))
		points.append(Vector3(width / 2.0, corner.y, corner.x))
	var shape := ConvexPolygonShape3D.new()
	shape.points = points
	return add_solid(shape, Transform3D(Basis.IDENTITY, origin))


## A ramp from z = 0 up to a long landing. Returns the z at which the landing starts.
func add_ramp(degrees: float, rise: float, origin := Vector3.ZERO) -> float:
	var run := rise / tan(deg_to_rad(degrees))
	add_prism(
		[Vector2.ZERO, Vector2(run, rise), Vector2(run + 20, rise), Vector2(run + 20, 0)], origin
	)
	return run


## A moving box. `path` takes the seconds since it was added and returns its transform.
func add_mover(size: Vector3, path: Callable) -> AnimatableBody3D:
	var mover := AnimatableBody3D.new()
	mover.add_child(box_collider(size))
	mover.transform = path.call(0.0)
	add_child(mover)
	var drive := func(time: float) -> void: mover.transform = path.call(time)
	var tween := mover.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_method(drive, 0.0, 10000.0, 10000.0)
	return mover


func add_crate(at: Vector3, size: Vector3, mass: float) -> RigidBody3D:
	var crate := RigidBody3D.new()
	crate.add_child(box_collider(size))
	crate.mass = mass
	crate.position = at
	add_child(crate)
	return crate


static func box_collider(size: Vector3) -> CollisionShape3D:
	var collider := CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	return collider
