<?php
// SPDX-License-Identifier: GPL-2.0-only

require 'Illuminate/Database/autoload.php';
require 'Doctrine/DBAL/autoload.php';
require __DIR__ . '/steps.php';

use Illuminate\Database\Capsule\Manager as DB;
use Illuminate\Database\Eloquent\Model;

$manager = new DB();
$manager->addConnection([
    'driver' => 'mysql', 'host' => '127.0.0.1', 'port' => $port, 'database' => 'app',
    'username' => 'app', 'password' => 'app', 'strict' => true,
    'charset' => 'utf8', 'collation' => 'utf8_unicode_ci',
]);
$manager->setAsGlobal();
$manager->bootEloquent();

class Item extends Model
{
    public $timestamps = false;
    protected $guarded = [];
    protected $casts = ['doc' => 'array'];
    protected $attributes = ['at' => '2020-02-29 23:59:59.654321'];
}

function create(): void
{
    DB::schema()->create('items', function ($table) {
        $table->id();
        $table->string('code', 20)->default('new');
        $table->string('note')->nullable();
        $table->json('doc');
        $table->dateTime('at', 6)->useCurrent();
        $table->decimal('price')->default(1.5);
        $table->integer('n')->virtualAs("doc->'$.n'")->nullable()->index();
    });
    Item::create(['doc' => ['name' => 'café', 'n' => 10, 'ok' => true, 'tags' => ['é', 'a/b']]]);
    Item::create(['doc' => ['name' => 'Tea', 'n' => 9, 'ok' => false, 'tags' => []]]);
}

// Laravel has no comparison of its own, so the declared types are set against those it finds.
function changedColumns(): array
{
    $declared = ['code' => 'string', 'doc' => 'json', 'at' => 'datetime', 'n' => 'integer'];
    $differs = fn ($name) => DB::schema()->getColumnType('items', $name) !== $declared[$name];
    return array_values(array_filter(array_keys($declared), $differs));
}

function statementsOfAChange(): array
{
    $blueprint = new Illuminate\Database\Schema\Blueprint('items', function ($table) {
        $table->json('doc')->change();
        $table->string('note')->nullable()->change();
    });
    return $blueprint->toSql(DB::connection(), DB::connection()->getSchemaGrammar());
}

function use_(): void
{
    $ids = fn ($query) => $query->orderBy('id')->pluck('id');
    step('migrations', 'changedColumns');
    step('change', 'statementsOfAChange');
    $new = ['tags' => ['é', 'a/b'], 'name' => 'café', 'n' => 100];
    step('insert', fn () => Item::create(['doc' => $new])->fresh());
    step('read', fn () => DB::table('items')->orderBy('id')->get());
    step('key equals', fn () => $ids(Item::where('doc->name', 'café')));
    step('key is true', fn () => $ids(Item::where('doc->ok', true)));
    step('key is null', fn () => $ids(Item::whereNull('doc->ok')));
    step('contains an accent', fn () => $ids(Item::whereJsonContains('doc->tags', 'é')));
    step('contains a slash', fn () => $ids(Item::whereJsonContains('doc->tags', 'a/b')));
    step('length', fn () => $ids(Item::whereJsonLength('doc->tags', '>', 1)));
    step('update keys', fn () => DB::table('items')->update(['doc->a' => true, 'doc->b' => [1]]));
    step('rename', function () {
        DB::schema()->table('items', fn ($table) => $table->renameColumn('doc', 'DOC'));
        return DB::select('SHOW COLUMNS FROM items');
    });
}

$phase === 'create' ? create() : use_();
