@tool
extends RefCounted
## The addon's files, in whichever folder it was installed.


static func path(file: String) -> String:
	return GDExtensionManager.get_loaded_extensions()[0].get_base_dir().path_join(file)
