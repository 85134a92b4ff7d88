extends RefCounted
## Saves the frames of one animation, as raw pictures in a folder.

## xtask reads the frames at this size, and plays them at a third of the game's rate.
const SIZE := Vector2i(640, 360)
const STRIDE := 3

var _folder: String
var _frames := 0


func _init(folder: String) -> void:
	_folder = folder
	DirAccess.make_dir_absolute(folder)


func add(picture: Image) -> void:
	picture.convert(Image.FORMAT_RGB8)
	picture.resize(SIZE.x, SIZE.y, Image.INTERPOLATE_LANCZOS)
	var file := FileAccess.open(_folder.path_join("%04d.rgb" % _frames), FileAccess.WRITE)
	file.store_buffer(picture.get_data())
	_frames += 1
