# SPDX-License-Identifier: GPL-2.0-only
require "active_record"
require "stringio"

phase, port = ARGV
ActiveRecord::Base.establish_connection("mysql2://app:app@127.0.0.1:#{port}/app?encoding=utf8mb4")
DB = ActiveRecord::Base.connection
MOMENT = Time.utc(2020, 2, 29, 23, 59, 59, 654_321)

class Item < ActiveRecord::Base
end

def step(name)
  puts "#{name}: #{yield.to_json}"
rescue StandardError => e
  puts "#{name}: FAILED #{e.message.tr("\n", ' ')}"
end

def schema
  ActiveRecord::SchemaDumper.dump(DB, StringIO.new).string.lines(chomp: true)
end

def create
  DB.create_table :items, charset: "utf8" do |t|
    t.string :code, limit: 20, null: false, default: "it's"
    t.text :note
    t.json :doc
    t.datetime :at, precision: 6, default: -> { "CURRENT_TIMESTAMP(6)" }
    t.decimal :price, precision: 8, scale: 2, default: "1.5"
    t.virtual :n, type: :integer, as: "doc->'$.n'", index: true
    t.virtual :twice, type: :integer, as: "price * 2", stored: true
  end
  Item.create!(at: MOMENT, doc: { name: "café", html: "<a>", n: 10 })
  Item.create!(at: MOMENT, doc: { name: "Tea", n: 9 })
  File.write("schema.rb", schema.join("\n"))
end

def use
  # An application keeps this file, so a change in it is a migration to review.
  step("migrations") { schema - File.read("schema.rb").lines(chomp: true) }
  step("schema") { schema.grep(/^ /) }
  step("server") { [DB.mariadb?, DB.supports_json?, DB.supports_check_constraints?] }
  step("read") { Item.order(:id).map(&:attributes) }
  step("insert") { Item.create!(at: MOMENT, doc: { n: 100, html: "<a>" }).reload.attributes }
  step("change and save") { Item.find(2).tap { |item| item.doc["seen"] = true }.save! }
  step("key equals") { Item.where("doc->'$.html' = ?", "<a>").order(:id).ids }
  step("pluck a key") { Item.order(Arel.sql("doc->'$.n'")).pluck(Arel.sql("doc->'$.n'")) }
  step("time equals") { Item.where(at: MOMENT).count }
  step("upsert") { Item.upsert_all([{ id: 1, at: MOMENT, doc: { b: 1, a: 2 } }]) && Item.find(1) }
  step("lock") { [DB.get_advisory_lock("a"), DB.release_advisory_lock("a")] }
  step("rename") do
    DB.rename_column(:items, :code, :label)
    schema.grep(/label/)
  end
end

phase == "create" ? create : use
