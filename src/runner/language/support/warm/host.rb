# Ruby loads this file before the bot's script. It forks for each call, and each child returns from it, so that Ruby itself
# then runs the script. docs/design.md has the lines that pass on descriptor 3.
lambda do
  control = IO.for_fd(3, "r+")
  control.sync = true
  identity = -> { File.exist?($0) && File.stat($0).then { |about| [about.ino, about.size, about.mtime] } }
  original = identity.call

  # Libraries that print nothing and fix nothing that a call changes, unless the bot has a file of the same name.
  shareable = %w[bigdecimal date digest forwardable json matrix ostruct prime securerandom set time yaml]
  named = File.binread($0).scan(/^require[ (]+["'](\w+)["']/).flatten
  (named & shareable).each do |name|
    require name if Dir.glob(["#{name}.rb", "*/#{name}.rb"]).empty?
  rescue LoadError
    next
  end

  # Ruby may have opened the script already. All children share its position, so each must find it where it is now.
  opened = Dir.children("/proc/self/fd").select { |number| File.identical?("/proc/self/fd/#{number}", $0) }
  scripts = opened.map { |number| IO.for_fd(number.to_i, autoclose: false) }
  positions = scripts.map { |script| script.sysseek(0, IO::SEEK_CUR) }
  # Ruby has no `waitid`, which leaves the child unreaped, with its CPU time for the supervisor to read.
  waitid = { "x86_64" => 247, "aarch64" => 95 }.fetch(RUBY_PLATFORM[/\w+/])
  by_id, exited, unreaped, ended, child = 1, 4, 0x1000000, "\0".b * 128, nil
  address = [ended].pack("P").unpack1("J")
  raise NotImplementedError unless respond_to?(:syscall, true)

  # Taking the interpreter apart costs more than most calls. This hook runs last, and skips that if only files are left.
  has_finalizers = false
  ObjectSpace.singleton_class.prepend(Module.new do
    define_method(:define_finalizer) { |*arguments, &block| (has_finalizers = true) && super(*arguments, &block) }
  end)
  at_exit do
    ending = $!
    next if has_finalizers || Thread.list.size > 1 || defined?(Zlib) || !(ending.nil? || ending.is_a?(SystemExit))

    ObjectSpace.each_object(IO) do |file|
      file.flush
    rescue IOError, SystemCallError
      next
    end
    exit!(ending.nil? ? 0 : ending.status)
  end

  GC.start
  control.write("ready 2\n")
  while (call = control.gets)
    syscall(waitid, by_id, child, address, exited, 0) if child
    scripts.zip(positions) { |script, position| script.sysseek(position) }
    child = fork
    unless child
      control.close
      word, variable = call.split
      ENV.store(*variable.split("="))
      ARGV << word.dup.force_encoding(Encoding.default_external)
      $. = 0
      return
    end
    begin
      syscall(waitid, by_id, child, address, exited | unreaped, 0)
    rescue Errno::EINTR
      retry
    end
    how, status = ended.unpack("@8l@24l")
    control.write("cold it changes its own script\n") if identity.call != original
    control.write("#{how == 1 ? status : -status}\n")
  end
  exit!(0)
end.call
