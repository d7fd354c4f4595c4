import VaultManager

let path: FilePath = "example.mvault"
let pin = try PIN("482913")
let keys = try Store.create(at: path, vault: NewVault(pin: pin))
print("Write this down:", keys.vault.reveal())

let vault = try Store(at: path).unlock(pin)
try vault.write(Array("Hello".utf8), to: "notes/hello.txt")
for item in try vault.find(Query("hello")) { print(item.path, try vault.read(item.path).count) }
