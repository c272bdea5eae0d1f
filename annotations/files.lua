---@meta

--- Each function that can fail returns nil, a message and a code.
---@class resman.Core
local core = {}

---@param name string
---@return string? name
---@return string? message
---@return string? code
function core.normalise(name) end

--- The name of `path` as seen from the folder of the file `from`.
---@param from string
---@param path string
---@return string? name
---@return string? message
---@return string? code
function core.resolve(from, path) end

--- The mount that has a file, and how it spells the name.
---@param name string
---@return integer? mount
---@return string name_or_message
---@return string? code
function core.find_file(name) end

--- Like `find_file`, but a load that is running does not watch the name.
---@param name string
---@param mount? integer look only in this one, which need not be attached
---@return integer? mount
---@return string name_or_message
---@return string stamp_or_code as from `file_info`
---@return boolean is_fresh whether an edit just now might leave the stamp as it is
function core.peek_file(name, mount) end

--- What `find_file` gives, and more.
---@param name string
---@return integer? mount
---@return string name_or_message
---@return string stamp_or_code bytes that differ once the name leads to other data
---@return integer seconds when the file, or its archive, last changed
---@return integer? size which a pack does not know
function core.file_info(name) end

---@param name string
---@param mount? integer look only in this one, which need not be attached
---@return string? bytes
---@return string? spelling_or_message with the bytes, the file's name if it is not as asked
---@return string? code
function core.read_file(name, mount) end

--- At most `count` bytes from the start of a file.
---@param name string
---@param count integer
---@return string? bytes
---@return string stamp_or_message the stamp is for `remember`
---@return string? code
function core.head(name, count) end

--- What a folder holds: the set of its files, and that of its folders, where one that leads back
--- to a folder above it has the value false.
---@param folder string
---@param mount? integer look only in this one, which need not be attached
---@return table<string, true>? files
---@return any folders_or_message
---@return string? code
function core.entries(folder, mount) end

--- Like `entries`, but first comes a list of files and folders together, in the order of their
--- bytes. A folder's name ends in "/" there, so a walk meets whole names in that order too.
---@param folder string
---@param mount? integer
---@return string[]? entries
---@return any folders_or_message
---@return string? code
function core.sorted_entries(folder, mount) end

--- A form of a name that is the same whatever its letter case, and however its accents are written.
---@param name string
---@return string? folded
---@return string? message
---@return string? code
function core.fold(name) end

--- The one spelling of a path on disk, or `path` itself if nothing is there.
---@param path string
---@return string
function core.real_path(path) end

--- Bytes that are equal for two paths just if they lead to the same file; nothing if none is there.
---@param path string
---@return string?
function core.file_identity(path) end

--- Whether a source is a file rather than a folder.
---@param path string
---@return boolean
function core.is_archive(path) end

--- Opens a folder or an archive, whose files stay out of sight until it is attached.
---@param path string
---@param contained? boolean follow no symbolic links
---@param key? string for an encrypted pack
---@return integer? mount
---@return string? message
---@return string? code
function core.open_mount(path, contained, key) end

--- Likewise, an archive in a string.
---@param label string
---@param bytes string
---@param key? string
---@return integer? mount
---@return string? message
---@return string? code
function core.open_bytes(label, bytes, key) end

--- Likewise, an archive among the mounted files.
---@param name string
---@param within? integer look only in this mount, which need not be attached
---@param key? string
---@return integer? mount
---@return string? message
---@return string? code
function core.open_nested(name, within, key) end

---@param mount integer
---@return boolean
function core.is_pack(mount) end

--- Bytes that differ for a mount that is opened after the archive was replaced on disk. They are
--- the same for all folders.
---@param mount integer
---@return string
function core.archive_stamp(mount) end

--- One of a pack's own entries, which no name reaches.
---@param mount integer
---@param name string
---@return string? bytes
---@return string? message
---@return string? code
function core.read_pack_entry(mount, name) end

--- The SHA-256 of the manifest of the pack that a mount is a patch for, if it is one.
---@param mount integer
---@return string?
function core.patch_base(mount) end

--- Puts an opened mount among the others, with its folder `root` showing as `at`. One that is
--- attached already keeps its place.
---@param mount integer
---@param at string
---@param root string
---@param below? integer the mount that it goes just below; by default it goes on top
---@return true? ok
---@return string? message
---@return string? code
function core.attach_mount(mount, at, root, below) end

---@param mount integer which is attached
---@param below? integer as for `attach_mount`
function core.move_mount(mount, below) end

--- The attached mounts, from the bottom up.
---@return integer[]
function core.mount_order() end

--- From now on, what is attached goes below this mount.
---@param mount integer
function core.keep_on_top(mount) end

---@param mount integer
function core.close_mount(mount) end
