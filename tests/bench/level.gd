extends Node3D
## The crowd's ground, flat or a triangle mesh of hills, strewn with walls and low steps, or else
## covered in stairs.

enum Ground { FLAT, HILLS, STAIRS }

const HALF_WIDTH := 100
const HILL_HEIGHT := 0.25
## Radians of the hills' wave for each metre.
const HILL_FREQUENCY := Vector2(0.4, 0.33)
const CELL_CORNERS: Array[Vector2] = [
	Vector2(0, 0), Vector2(1, 0), Vector2(0, 1), Vector2(1, 0), Vector2(1, 1), Vector2(0, 1)
]
## How many boxes of each size, half sunk into the ground.
const CLUTTER: Dictionary[Vector3, int] = {Vector3(0.3, 6, 3): 50, Vector3(2, 0.4, 2): 100}
const TREAD := 0.3
const RISE := 0.17
const STEPS := 6
## From the middle of one flight up and down to the next.
const STAIR_SPACING := 5
const EYE_HEIGHT := 2.5

var _reach: float
var _top := 0.0
var _random: RandomNumberGenerator


func _init(reach: float, ground: Ground, random: RandomNumberGenerator) -> void:
	_reach = reach
	_random = random
	if ground == Ground.HILLS:
		_add_solid(_hills(), Vector3.ZERO)
	else:
		_add_solid(_box(Vector3(HALF_WIDTH, 1, HALF_WIDTH) * 2.0), Vector3.DOWN)
	if ground == Ground.STAIRS:
		_add_stairs()
	else:
		for size in CLUTTER:
			for index in CLUTTER[size]:
				_add_solid(_box(size), random_spot())
	var camera := Camera3D.new()
	camera.position.y = EYE_HEIGHT
	add_child(camera)


func random_spot() -> Vector3:
	var x := _random.randf_range(-_reach, _reach)
	return Vector3(x, _top, _random.randf_range(-_reach, _reach))


func _add_stairs() -> void:
	_top = STEPS * RISE
	for x in range(-HALF_WIDTH, HALF_WIDTH, STAIR_SPACING):
		for step in STEPS:
			var size := Vector3(TREAD * (STEPS - step), RISE * (step + 1), HALF_WIDTH) * 2.0
			_add_solid(_box(size), Vector3.RIGHT * x)


func _hills() -> Shape3D:
	var faces := PackedVector3Array()
	for x in range(-HALF_WIDTH, HALF_WIDTH):
		for z in range(-HALF_WIDTH, HALF_WIDTH):
			for corner in CELL_CORNERS:
				var point := Vector2(x, z) + corner
				var wave := point * HILL_FREQUENCY
				faces.append(Vector3(point.x, HILL_HEIGHT * sin(wave.x) * cos(wave.y), point.y))
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return shape


func _box(size: Vector3) -> Shape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


func _add_solid(shape: Shape3D, at: Vector3) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	var body := StaticBody3D.new()
	body.position = at
	body.add_child(collider)
	add_child(body)
