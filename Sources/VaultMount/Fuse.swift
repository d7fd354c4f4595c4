import CFuse
import Platform

/// The functions of libfuse3 that mvault uses. Unchecked because they are immutable pointers.
struct Fuse: @unchecked Sendable {
  static let shared = Result { try Fuse() }

  let sessionNew: fuse_session_new_f
  let sessionMount: fuse_session_mount_f
  let sessionUnmount: fuse_session_unmount_f
  let sessionDestroy: fuse_session_destroy_f
  let sessionDescriptor: fuse_session_fd_f
  let sessionProcessBuffer: fuse_session_process_buf_f
  let requestUserdata: fuse_req_userdata_f
  let requestContext: fuse_req_ctx_f
  let replyError: fuse_reply_err_f
  let replyNone: fuse_reply_none_f
  let replyEntry: fuse_reply_entry_f
  let replyCreate: fuse_reply_create_f
  let replyAttributes: fuse_reply_attr_f
  let replyReadlink: fuse_reply_readlink_f
  let replyOpen: fuse_reply_open_f
  let replyWrite: fuse_reply_write_f
  let replyBuffer: fuse_reply_buf_f
  let replyStatfs: fuse_reply_statfs_f
  let replyLseek: fuse_reply_lseek_f
  let addDirentryPlus: fuse_add_direntry_plus_f
  let notifyStaleInode: fuse_lowlevel_notify_inval_inode_f
  let notifyStaleEntry: fuse_lowlevel_notify_inval_entry_f
  let optionFreeArguments: fuse_opt_free_args_f

  private init() throws {
    let library = try SharedLibrary(String(cString: fuse_library_name()), package: "fuse3")
    sessionNew = try library.symbol("fuse_session_new")
    sessionMount = try library.symbol("fuse_session_mount")
    sessionUnmount = try library.symbol("fuse_session_unmount")
    sessionDestroy = try library.symbol("fuse_session_destroy")
    sessionDescriptor = try library.symbol("fuse_session_fd")
    sessionProcessBuffer = try library.symbol("fuse_session_process_buf")
    requestUserdata = try library.symbol("fuse_req_userdata")
    requestContext = try library.symbol("fuse_req_ctx")
    replyError = try library.symbol("fuse_reply_err")
    replyNone = try library.symbol("fuse_reply_none")
    replyEntry = try library.symbol("fuse_reply_entry")
    replyCreate = try library.symbol("fuse_reply_create")
    replyAttributes = try library.symbol("fuse_reply_attr")
    replyReadlink = try library.symbol("fuse_reply_readlink")
    replyOpen = try library.symbol("fuse_reply_open")
    replyWrite = try library.symbol("fuse_reply_write")
    replyBuffer = try library.symbol("fuse_reply_buf")
    replyStatfs = try library.symbol("fuse_reply_statfs")
    replyLseek = try library.symbol("fuse_reply_lseek")
    addDirentryPlus = try library.symbol("fuse_add_direntry_plus")
    notifyStaleInode = try library.symbol("fuse_lowlevel_notify_inval_inode")
    notifyStaleEntry = try library.symbol("fuse_lowlevel_notify_inval_entry")
    optionFreeArguments = try library.symbol("fuse_opt_free_args")
  }
}
