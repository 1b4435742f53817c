<?php
// SPDX-License-Identifier: GPL-2.0-only

require 'Doctrine/ORM/autoload.php';
require __DIR__ . '/steps.php';

use Doctrine\ORM\Mapping as ORM;

#[ORM\Entity, ORM\Table(name: 'item')]
class Item
{
    #[ORM\Id, ORM\GeneratedValue, ORM\Column]
    public int $id;
    #[ORM\Column(length: 20, options: ['default' => "it's"])]
    public string $code = 'é';
    #[ORM\Column(nullable: true)]
    public ?string $note = null;
    #[ORM\Column(type: 'datetime', options: ['default' => 'CURRENT_TIMESTAMP'])]
    public DateTime $at;
    #[ORM\Column(type: 'decimal', precision: 8, scale: 2, options: ['default' => '1.50'])]
    public string $price = '2.25';

    public function __construct(#[ORM\Column(type: 'json')] public array $doc)
    {
        $this->at = new DateTime('2020-02-29 23:59:59 UTC');
    }
}

$configuration = new Doctrine\ORM\Configuration();
$configuration->setMetadataDriverImpl(new ORM\Driver\AttributeDriver([]));
$configuration->setProxyDir('.');
$configuration->setProxyNamespace('Proxies');
$connection = Doctrine\DBAL\DriverManager::getConnection([
    'driver' => 'pdo_mysql', 'host' => '127.0.0.1', 'port' => $port, 'dbname' => 'app',
    'user' => 'app', 'password' => 'app', 'charset' => 'utf8',
]);
$entities = new Doctrine\ORM\EntityManager($connection, $configuration);
$tool = new Doctrine\ORM\Tools\SchemaTool($entities);
$model = [$entities->getClassMetadata(Item::class)];
$save = function (array $document) use ($entities) {
    $entities->persist($item = new Item($document));
    $entities->flush();
    $entities->refresh($item);
    return $item;
};

if ($phase === 'create') {
    $tool->createSchema($model);
    $save(['name' => 'café', 'url' => 'a/b', 'n' => 10]);
    exit;
}
step('migrations', fn () => $tool->getUpdateSchemaSql($model));
step('platform', fn () => get_class($connection->getDatabasePlatform()));
step('definition', fn () => $connection->getDatabasePlatform()->getCreateTableSQL(
    $connection->createSchemaManager()->introspectTable('item')
));
step('insert', fn () => $save(['name' => 'café', 'url' => 'a/b', 'n' => 9.0]));
step('read', fn () => $entities->getRepository(Item::class)->findBy([], ['id' => 'ASC']));
step('search', fn () => $connection->fetchFirstColumn(
    "SELECT JSON_SEARCH(doc, 'one', ?) FROM item ORDER BY id",
    ['a/b']
));
