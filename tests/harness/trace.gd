class_name Trace
extends Node
## What a body did since `start`. It is the body's child, so it stops when the body goes.

var start: Vector3
var highest: float
var lowest: float
## The whole distance covered, which counts every tremble.
var path_length := 0.0
var airborne_frames := 0
var frames := 0

var _body: CharacterBody3D
var _last: Vector3


func _init(body: CharacterBody3D) -> void:
	_body = body
	start = body.global_position
	_last = start
	highest = start.y
	lowest = start.y
	body.add_child(self)


func sample() -> void:
	if not is_inside_tree():
		return
	var now := _body.global_position
	highest = maxf(highest, now.y)
	lowest = minf(lowest, now.y)
	path_length += now.distance_to(_last)
	airborne_frames += 0 if _body.is_on_floor() else 1
	frames += 1
	_last = now


func displacement() -> Vector3:
	return _last - start
