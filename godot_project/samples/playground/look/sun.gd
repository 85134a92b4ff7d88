extends DirectionalLight3D
## The Compatibility renderer adds shadowed lights after gamma, which makes them far brighter.

## The energy that looks there as `light_energy` does in Forward+.
@export var compatibility_energy := 0.27


func _ready() -> void:
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		light_energy = compatibility_energy
